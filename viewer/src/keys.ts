// All that the pointer does on the graph can be done with keys.
import type { Stage } from "./stage";
import type { State } from "./state";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export function followKeys(stage: Stage, state: State, more: Record<string, () => void>): void {
  addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("#search, select")) return;
    const arrow = ARROWS[event.key];
    if ((arrow && target.closest("input, #panel")) || (event.key === "Enter" && target.closest("button, summary")))
      return;
    const selected = stage.network.numbers.get(state.values.node);
    const item = selected === undefined ? undefined : stage.network.items[selected];
    const actions: Record<string, () => void> = {
      ...more,
      Enter: () => item && state.open(item.id, item.kind),
      n: () => item && item.kind !== "folder" && state.focus(item.id, item.kind),
      Escape: () => {
        state.set({ node: "" });
        stage.light();
      },
      "+": () => stage.move(0, 0, 1.3),
      "=": () => stage.move(0, 0, 1.3),
      "-": () => stage.move(0, 0, 1 / 1.3),
      0: () => stage.fit(),
    };
    if (arrow && event.shiftKey) stage.move(...arrow);
    else if (arrow) select(stage, state, selected, ...arrow);
    else if (actions[event.key]) actions[event.key]();
    else return;
    event.preventDefault();
  });
}

/** The nearest node in a direction; with none selected, the nearest to the middle. */
function select(stage: Stage, state: State, selected: number | undefined, right: number, up: number): void {
  const from =
    selected === undefined
      ? { x: stage.element.clientWidth / 2, y: stage.element.clientHeight / 2 }
      : stage.spot(selected);
  let [best, least] = [selected, Infinity];
  for (const node of stage.network.items.keys()) {
    const { x, y } = stage.spot(node);
    const [distance, ahead] = [Math.hypot(x - from.x, y - from.y), (x - from.x) * right + (from.y - y) * up];
    const cost = selected === undefined ? distance : ahead > 0 ? distance ** 2 / ahead : Infinity;
    if (cost < least) [best, least] = [node, cost];
  }
  if (best !== undefined) state.set({ node: stage.network.items[best].id });
  stage.light(best);
}
