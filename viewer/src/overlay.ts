// Labels and the highlight, on a canvas above the graph: labels never overlap, and a hover costs only its own links.
import type { Network } from "./network";
import { colourOf, type Theme } from "./palette";
import type { Point } from "./worker";

export interface Spot extends Point {
  radius: number;
}
type Box = [left: number, top: number, width: number, height: number];
export interface Look {
  network: Network;
  theme: Theme;
  order: number[];
  spot: (node: number) => Spot;
  lit?: number;
  marked: (number | undefined)[];
}

const MOST_LABELS = 90;
const MOST_TRIES = 300;
const LONGEST_LABEL = 34;

export function paint(canvas: HTMLCanvasElement, { network, theme, order, spot, lit, marked }: Look): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio }).getContext(
    "2d",
  );
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const circle = ({ x, y, radius }: Spot, more: number) => {
    pen.beginPath();
    pen.arc(x, y, radius + more, 0, 2 * Math.PI);
  };
  let shown = order;
  if (lit !== undefined) {
    Object.assign(pen, { fillStyle: theme.background, globalAlpha: 0.8 }).fillRect(0, 0, width, height);
    const ties = network.touching[lit];
    for (const { from, to, count } of ties) {
      const colour = from === lit ? theme.accent : colourOf("types");
      Object.assign(pen, {
        strokeStyle: colour,
        fillStyle: colour,
        globalAlpha: 0.7,
        lineWidth: 1 + Math.log10(count) / 2,
      });
      arrow(pen, spot(from), spot(to));
    }
    const near = new Set([lit, ...ties.flatMap(({ from, to }) => [from, to])]);
    shown = order.filter((node) => near.has(node));
    for (const node of shown) {
      circle(spot(node), 0);
      Object.assign(pen, { fillStyle: colourOf(network.items[node].group), globalAlpha: 1 }).fill();
    }
  }
  const ringed = [lit, ...marked].filter((node) => node !== undefined);
  for (const node of ringed) {
    circle(spot(node), 3);
    Object.assign(pen, { strokeStyle: theme.text, lineWidth: 1.5 }).stroke();
  }
  const candidates = new Map<number, Spot>();
  for (const node of ringed.concat(shown)) {
    const at = spot(node);
    if (at.x > 0 && at.y > 0 && at.x < width && at.y < height && candidates.set(node, at).size >= MOST_TRIES) break;
  }
  const taken = [...candidates.values()]
    .filter(({ radius }) => radius > 3)
    .map(({ x, y, radius }): Box => [x - radius, y - radius, 2 * radius, 2 * radius]);
  Object.assign(pen, {
    textBaseline: "middle",
    lineJoin: "round",
    lineWidth: 4,
    strokeStyle: theme.background,
    fillStyle: theme.text,
  });
  let labels = 0;
  for (const [node, { x, y, radius }] of candidates) {
    const { label, isStale } = network.items[node];
    const isRinged = ringed.includes(node);
    const text =
      (label.length > LONGEST_LABEL && !isRinged ? `${label.slice(0, LONGEST_LABEL)}…` : label) +
      (isStale ? " (stale)" : "");
    pen.font = `${isRinged || radius > 13 ? "600 13px" : "12px"} Inter, system-ui, sans-serif`;
    const length = pen.measureText(text).width;
    const gap = radius + (isRinged ? 6 : 3);
    const boxes: Box[] = [
      [x - length / 2, y + gap, length, 15],
      [x + gap, y - 7, length, 15],
      [x - length / 2, y - gap - 15, length, 15],
      [x - gap - length, y - 7, length, 15],
    ];
    const box =
      boxes.find((own) => own[0] > 0 && own[0] + length < width && !taken.some((other) => overlap(own, other))) ??
      (isRinged && boxes[0]);
    if (!box) continue;
    taken.push([box[0] - 5, box[1], length + 10, 15]);
    pen.strokeText(text, box[0], box[1] + 8);
    pen.fillText(text, box[0], box[1] + 8);
    if (++labels >= (network.items.length > 1000 ? MOST_LABELS / 2 : MOST_LABELS)) break;
  }
}

function overlap([x, y, width, height]: Box, [left, top, otherWidth, otherHeight]: Box): boolean {
  return x < left + otherWidth && left < x + width && y < top + otherHeight && top < y + height;
}

function arrow(pen: CanvasRenderingContext2D, from: Spot, to: Spot): void {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const back = (length: number, turn: number) =>
    [
      to.x - to.radius * Math.cos(angle) - length * Math.cos(angle + turn),
      to.y - to.radius * Math.sin(angle) - length * Math.sin(angle + turn),
    ] as const;
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(...back(7, 0));
  pen.stroke();
  pen.beginPath();
  for (const corner of [back(1, 0), back(10, 0.4), back(10, -0.4)]) pen.lineTo(...corner);
  pen.fill();
}
