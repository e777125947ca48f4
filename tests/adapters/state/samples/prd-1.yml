# The backlog of ndx. Your edits of a task's priority and status last, and so do keys that you add.
# priority: critical, high, medium or low. status: deferred keeps ndx off a task, pending hands it back.
tasks:

- id: 3fa2b1c4
  title: Break the import cycle of cart.py and orders.py in shop
  priority: low
  status: deferred
  owner: payments
  findings:
  - {hash: 3fa2b1c4d5e6, rule: import-cycle, severity: critical, text: 'Import cycle: shop/cart.py → shop/orders.py → shop/cart.py', type: anti-pattern, scope: shop, files: [shop/cart.py, shop/orders.py]}

- id: '12345678'
  title: Delete the unused total from shop/cart.py
  priority: high
  status: blocked
  reason: 'Not fixed yet: `total` is named in `README.md`.'
  findings:
  - {hash: '123456789012', rule: dead-symbol, severity: warning, text: The function total in shop/cart.py is never used, type: suggestion, scope: shop, files: [shop/cart.py], subjects: ['cart.py:total']}

- id: 0e451234
  title: 'Fix: Too many arguments'
  priority: medium
  status: completed
  source: file
  findings:
  - {hash: 0e4512345678, severity: warning, text: Too many arguments, type: suggestion, scope: web}

team: platform
version: 1
