// The radial and the hierarchical layout. Both put nodes in ranks by the number of links from a start.
import type { Job } from "./worker";

/** Breadth first, so each rank is in the order of its parents and few links cross. */
function ranks(neighbours: number[][], starts: number[][]): number[][] {
  const found: number[][] = [];
  const seen = new Set<number>();
  const isNew = (node: number) => !seen.has(node) && seen.add(node);
  for (const start of starts) {
    let rank = start.filter(isNew);
    for (let depth = 0; rank.length; depth++) {
      found[depth] ??= [];
      for (const node of rank) found[depth].push(node);
      rank = rank.flatMap((node) => neighbours[node]).filter(isNew);
    }
  }
  return found;
}

export function ranked({ algorithm, sizes, ties, center, distance, strength }: Job): Float32Array {
  const positions = new Float32Array(2 * sizes.length);
  const neighbours = sizes.map((): number[] => []);
  for (const { from, to } of ties) {
    neighbours[from].push(to);
    if (algorithm === "radial") neighbours[to].push(from);
  }
  const busiest = [...sizes.keys()].sort((a, b) => neighbours[b].length - neighbours[a].length);
  const gap = 20 + 2.5 * Math.sqrt(Math.abs(strength));
  if (algorithm === "radial") {
    const rings = ranks(neighbours, [center < 0 ? busiest.slice(0, 1) : [center]]);
    const reached = new Set(rings.flat());
    let radius = 0;
    for (const [depth, ring] of [...rings, busiest.filter((node) => !reached.has(node))].entries()) {
      if (depth) radius = Math.max(radius + distance, (ring.length * gap) / (4 * Math.PI));
      for (const [index, node] of ring.entries()) {
        const angle = (2 * Math.PI * index) / ring.length + depth / 2;
        positions.set([radius * Math.cos(angle), radius * Math.sin(angle)], 2 * node);
      }
    }
    return positions;
  }
  const targets = new Set(ties.map(({ to }) => to));
  const width = Math.ceil(Math.max(9, 1.5 * Math.sqrt(sizes.length)));
  let y = 0;
  for (const rank of ranks(neighbours, [
    busiest.filter((node) => !targets.has(node)),
    ...busiest.map((node) => [node]),
  ])) {
    for (let start = 0; start < rank.length; start += width) {
      const row = rank.slice(start, start + width);
      y -= start ? gap : distance;
      for (const [index, node] of row.entries())
        positions.set([(index - (row.length - 1) / 2) * 1.8 * gap, y], 2 * node);
    }
  }
  return positions;
}
