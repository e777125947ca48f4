# The backlog of ndx. Your edits of a task's priority and status last, and so do keys that you add.
# priority: critical, high, medium or low. status: deferred keeps ndx off a task, pending hands it back.
tasks:

- id: 95eb33a4
  title: Break the import cycle of cart.py and tax.py in shop
  priority: critical
  status: completed
  reason: Fixed and verified.
  findings:
  - {hash: 95eb33a46237, rule: import-cycle, severity: critical, text: 'Import cycle: shop/cart.py → shop/tax.py → shop/cart.py', type: anti-pattern, scope: shop, files: [shop/cart.py, shop/tax.py]}

- id: 43e62850
  title: Delete the unused legacy_rate from shop/tax.py
  priority: high
  status: closed
  reason: The finding is acknowledged.
  findings:
  - {hash: 43e6285009a5, rule: dead-symbol, severity: warning, text: The function legacy_rate in shop/tax.py is never used, type: suggestion, scope: shop, files: [shop/tax.py], subjects: ['tax.py:legacy_rate']}

- id: 8155f5bc
  title: Delete the unused old from shop/orders.py
  priority: high
  status: pending
  findings:
  - {hash: 8155f5bc19a2, rule: dead-symbol, severity: warning, text: The function old in shop/orders.py is never used, type: suggestion, scope: shop, files: [shop/orders.py], subjects: ['orders.py:old']}

- id: e9f41ddf
  title: Break the import cycle of orders.py and stock.py in shop
  priority: high
  status: closed
  reason: The finding is acknowledged.
  findings:
  - {hash: e9f41ddfcd66, rule: import-cycle, severity: warning, text: 'Import cycle: shop/orders.py → shop/stock.py → shop/orders.py', type: anti-pattern, scope: shop, files: [shop/orders.py, shop/stock.py]}

- id: 182445f9
  title: 'Fix: The class Cart does too much'
  priority: medium
  status: closed
  reason: The finding is acknowledged.
  source: file
  findings:
  - {hash: 182445f9e702, severity: warning, text: The class Cart does too much, type: suggestion, scope: shop}

- id: 8af5ae8f
  title: 'Fix: Too many arguments'
  priority: medium
  status: pending
  source: file
  findings:
  - {hash: 8af5ae8ffd09, severity: warning, text: Too many arguments, type: suggestion, scope: web}

- id: 2e40d62e
  title: 'Fix in shop/orders.py: SQL injection in function get_user'
  priority: medium
  status: closed
  reason: The finding is acknowledged.
  source: file
  findings:
  - {hash: 2e40d62ed26f, rule: injection, severity: warning, text: SQL injection in function get_user, type: anti-pattern, scope: shop, files: [shop/orders.py]}

- id: 873920b2
  title: Delete the unused spare from shop/cart.py
  priority: low
  status: deferred
  owner: payments
  findings:
  - {hash: 873920b2f26c, rule: dead-symbol, severity: warning, text: The function spare in shop/cart.py is never used, type: suggestion, scope: shop, files: [shop/cart.py], subjects: ['cart.py:spare']}

version: 1
