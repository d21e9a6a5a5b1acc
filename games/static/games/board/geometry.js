// Where things are on a board lying flat, with the viewer's home at the bottom right.
// Points are the viewer's: 1 to 24. `near` is true for the viewer's own checkers.

export const BAR = 25;
export const OFF = 0;
export const WIDTH = 936;
export const HEIGHT = 660;
export const RADIUS = 27;
export const POINT = 60;
export const FRAME = 28;
export const LEFT = 66;
export const BAR_WIDTH = 60;
export const HALF = 6 * POINT;
export const TRAY = { x: LEFT + 2 * HALF + BAR_WIDTH + 14, width: 62 };
export const REACH = 5 * 2 * RADIUS;
export const MIDDLE = HEIGHT / 2;
const BAR_X = LEFT + HALF + BAR_WIDTH / 2;

export const isTop = (point) => point > 12;

export function pointX(point) {
  const column = isTop(point) ? point - 13 : 12 - point;
  return LEFT + (column + 0.5) * POINT + (column >= 6 ? BAR_WIDTH : 0);
}

// The centre of checker `index` of `count`. `point` is numbered from its owner's side.
export function checkerAt(near, point, index, count) {
  if (point === OFF) {
    const depth = FRAME + 10 + index * 17;
    return [TRAY.x + TRAY.width / 2, near ? HEIGHT - depth : depth];
  }
  const room = point === BAR ? 3 : 4;
  const gap = Math.min(2 * RADIUS, (2 * RADIUS * room) / Math.max(count - 1, 1));
  // A checker on the bar waits on the side where it will enter.
  if (point === BAR) return [BAR_X, MIDDLE + (near ? -1 : 1) * (70 + index * gap)];
  const seen = near ? point : BAR - point;
  const depth = FRAME + RADIUS + index * gap;
  return [pointX(seen), isTop(seen) ? depth : HEIGHT - depth];
}

// The area that takes a click for one of the viewer's points: x, y, width, height.
export function areaOf(point) {
  if (point === BAR) return [BAR_X - BAR_WIDTH / 2, 0, BAR_WIDTH, HEIGHT];
  if (point === OFF) return [TRAY.x - 8, 0, WIDTH - TRAY.x + 8, HEIGHT];
  return [pointX(point) - POINT / 2, isTop(point) ? 0 : MIDDLE, POINT, MIDDLE];
}
