// Runs Graphviz off the main thread. Its input contains box sizes but no user text, and its output contains
// positions.

import { instance, type Viz } from "@viz-js/viz";
import { expose } from "comlink";

const viz: Promise<Viz> = instance();

const graphviz = {
  async computeLayout(dot: string): Promise<object> {
    return (await viz).renderJSON(dot, { yInvert: true });
  },
};

export type Graphviz = typeof graphviz;

expose(graphviz);
