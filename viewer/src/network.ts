// A scene by numbers, with parallel links joined and the few that give it its shape picked out.
import type { Item, Link } from "./scene";

export interface Tie {
  from: number;
  to: number;
  count: number;
}
export interface Network {
  items: Item[];
  numbers: Map<string, number>;
  ties: Tie[];
  backbone: Tie[];
  touching: Tie[][];
}

const CROWDED = 2000;

export function networkOf(items: Item[], links: Link[], center: string): Network {
  const numbers = new Map(items.map(({ id }, number) => [id, number]));
  const joined = new Map<number, Tie>();
  for (const { source, target, count } of links) {
    const [from, to] = [numbers.get(source), numbers.get(target)];
    if (from === undefined || to === undefined || from === to) continue;
    const tie = joined.get(from * items.length + to);
    if (tie) tie.count += count;
    else joined.set(from * items.length + to, { from, to, count });
  }
  const ties = [...joined.values()];
  const touching = items.map((): Tie[] => []);
  for (const tie of ties) for (const end of [tie.from, tie.to]) touching[end].push(tie);
  if (ties.length <= 1.5 * items.length) return { items, numbers, ties, touching, backbone: ties };
  // A link to what everything links to says little, so a link counts as a share of its ends' totals.
  const totals = touching.map((own) => own.reduce((sum, { count }) => sum + count, 0));
  // Tests and docs refer to everything, and would hide how the rest hangs together.
  const isAside = (node: number) => ["tests", "notes", "outside"].includes(items[node].group);
  const share = ({ from, to, count }: Tie) =>
    (isAside(from) || isAside(to) ? count / 1000 : count) / (totals[from] * totals[to]) ** 0.25;
  const kept = items.length > CROWDED ? 1 : 2;
  const strongest = touching.flatMap((own, number) =>
    items[number].id === center ? own : own.toSorted((a, b) => share(b) - share(a)).slice(0, kept),
  );
  return { items, numbers, ties, touching, backbone: [...new Set(strongest)] };
}

/** Radii from `least` to `most`, so that areas follow the weights. */
export function sizesOf(items: Item[], least: number, most: number): number[] {
  const heaviest = items.reduce((found, { weight }) => Math.max(found, weight), 1);
  return items.map(({ weight }) => least + (Math.max(most, least) - least) * Math.sqrt(weight / heaviest));
}
