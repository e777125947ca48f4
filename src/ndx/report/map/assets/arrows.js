// Draws arrows between boxes that the browser has placed, through the gaps in the rows between them.

const HEAD = 7;
const CLEARANCE = 12;
const LANE = 6;

const midpoint = (one, other) => ({ x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });

function measureRows(elements) {
  const frames = new Map();
  for (const [box, { offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }] of elements) {
    frames.set(box, { left, top, right: left + offsetWidth, bottom: top + offsetHeight, x: left + offsetWidth / 2 });
  }
  const rows = [...grouped(frames.values(), (frame) => frame.top).values()];
  rows.forEach((row, number) => row.forEach((frame, column) => Object.assign(frame, { row: number, column })));
  return { frames, rows };
}

// Spreads the ends that meet one side of a box, in the order of where they come from, so that they do not cross there.
function spreadEnds(ends) {
  for (const ofBox of grouped(ends, (end) => end.frame).values()) {
    for (const side of grouped(ofBox, (end) => end.y).values()) {
      const { left, right, x } = side[0].frame;
      const step = Math.min(18, (right - left - 24) / side.length);
      side.sort((one, other) => one.towards - other.towards);
      side.forEach((end, place) => (end.x = x + (place - (side.length - 1) / 2) * step));
    }
  }
}

// The place nearest to `wanted` that is clear of the row's boxes and, where there is room, of other arrows.
function passage(row, wanted, taken) {
  const isClear = (x) => row.every((frame) => x <= frame.left - CLEARANCE || x >= frame.right + CLEARANCE);
  const start = Math.round(wanted / LANE) * LANE;
  let shared;
  for (let away = 0; ; away += LANE) {
    for (const x of [start - away, start + away].filter(isClear)) {
      if (!taken.has(x)) return taken.add(x) && x;
      shared ??= x;
    }
    if (shared !== undefined && away > 200) return shared;
  }
}

function waypoints({ from, to }, rows, lanes) {
  const step = Math.sign(to.frame.row - from.frame.row);
  const points = [from];
  for (let number = from.frame.row + step; lanes && number !== to.frame.row; number += step) {
    const { top, bottom } = rows[number][0];
    const last = points.at(-1).x;
    const wanted = last + (to.x - last) / (Math.abs(to.frame.row - number) + 1);
    const x = passage(rows[number], wanted, lanes[number]);
    points.push({ x, y: step > 0 ? top : bottom }, { x, y: step > 0 ? bottom : top });
  }
  return [...points, { x: to.x, y: to.y - step * HEAD }];
}

const isSideBySide = (one, other) => one.row === other.row && Math.abs(one.column - other.column) === 1;

// A shape is a path, the point where its head starts, the head's tip, and two places for a count.
function acrossRows(route, rows, lanes) {
  const points = waypoints(route, rows, lanes);
  const curves = points.slice(1).map(({ x, y }, index) => {
    const middle = (points[index].y + y) / 2;
    return `C${points[index].x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  const places = { start: midpoint(points[0], points[1]), end: midpoint(points.at(-2), points.at(-1)) };
  return { path: `M${route.from.x} ${route.from.y}${curves.join("")}`, base: points.at(-1), tip: route.to, ...places };
}

function aroundNeighbours({ from, to }) {
  const outwards = from.y === from.frame.top ? -1 : 1;
  const base = { x: to.x, y: to.y + outwards * HEAD };
  const y = base.y + outwards * (10 + Math.abs(to.x - from.x) / 30);
  const place = { x: (from.x + to.x) / 2, y: (base.y + 3 * y) / 4 };
  const path = `M${from.x} ${from.y}C${from.x} ${y} ${to.x} ${y} ${base.x} ${base.y}`;
  return { path, base, tip: to, start: place, end: place };
}

function straightAcross({ from: { frame: source }, to: { frame: target } }) {
  const step = Math.sign(target.x - source.x);
  const y = (source.top + source.bottom) / 2 + 4 + step * 5;
  const [x, tip] = step > 0 ? [source.right, { x: target.left, y }] : [source.left, { x: target.right, y }];
  const base = { x: tip.x - step * HEAD, y };
  const place = midpoint({ x, y }, base);
  return { path: `M${x} ${y}H${base.x}`, base, tip, start: place, end: place };
}

function arrowElement(arrow, { path, base, tip }, place) {
  const width = Math.min(3.2, ({ wrong: 1.6, cut: 2 }[arrow.kind] ?? 1.1) + Math.log2(arrow.count) * 0.28);
  const [dx, dy] = [(tip.y - base.y) * 0.6, (tip.x - base.x) * 0.6];
  return svg(
    "g",
    { class: `arrow ${arrow.kind}` },
    svg("path", { class: "shaft", "stroke-width": width, d: path }),
    svg("path", { class: "head", d: `M${base.x - dx} ${base.y - dy}L${tip.x} ${tip.y}L${base.x + dx} ${base.y + dy}z` }),
    place && arrow.count > 1 && svg("text", place, figure(arrow.count)),
  );
}

// Within a row, an arrow that runs against the layers goes over the boxes, and any other under them.
function routeOf(arrow, frames) {
  const [source, target] = [frames.get(arrow.source), frames.get(arrow.target)];
  const span = target.row - source.row;
  const level = ["up", "wrong", "cut"].includes(arrow.kind) ? "top" : "bottom";
  const [leaves, meets] = span > 0 ? ["bottom", "top"] : span < 0 ? ["top", "bottom"] : [level, level];
  const from = { frame: source, y: source[leaves], towards: target.x };
  const to = { frame: target, y: target[meets], towards: source.x };
  return { arrow, from, to, span: Math.abs(span), isStraight: isSideBySide(source, target) };
}

// With a `centre`, each arrow has its count at the end that is far from it. A crowd has no gaps to go through.
function drawArrows(arrows, elements, centre, isCrowded) {
  const { frames, rows } = measureRows(elements);
  const routes = arrows.map((arrow) => routeOf(arrow, frames)).sort((one, other) => one.span - other.span);
  spreadEnds(routes.flatMap((route) => (route.isStraight ? [] : [route.from, route.to])));
  const lanes = isCrowded ? null : rows.map(() => new Set());
  const drawn = routes.map((route) => {
    const shape = (route.span ? acrossRows : route.isStraight ? straightAcross : aroundNeighbours)(route, rows, lanes);
    return arrowElement(route.arrow, shape, centre && (route.arrow.source === centre ? shape.end : shape.start));
  });
  refill(byId("arrows"), drawn);
}
