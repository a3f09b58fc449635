// The viewer's scripts are joined into one, in the order that src/cli/replay/page.rs gives, and share these types.

type Point = [x: number, y: number];
type Pen = CanvasRenderingContext2D;

interface Tile {
  height: number;
  surface: string;
}

interface Box {
  west: number;
  east: number;
  south: number;
  north: number;
}

/** What the page is given, besides the events. */
interface Battle {
  sides: { name: string; tone: "warm" | "cool"; groups: string[] }[];
  unitTypes: { name: string; letter: string; isFielded: boolean[]; facts: [string, string][] }[];
  ground: {
    width: number;
    length: number;
    tileSize: number;
    measure: number;
    runs: [count: number, height: number, surface: string][];
  };
  packing: {
    kinds: Record<string, string[]>;
    words: Record<string, Record<string, string> | undefined>;
    losses: string[];
  };
}

/** An event, with the keys that docs/replays.md lists. */
type Deed =
  | { event: "mustered"; unit: number; side: number; unit_type: number }
  | { event: "enrolled"; unit: number; group: number; strength: number }
  | { event: "entered"; unit: number; at: Point }
  | { event: "moved" | "crawled"; unit: number; to: Point }
  | { event: "turned"; unit: number; facing: Point }
  | { event: "formed"; unit: number; formation: string; frontage: number; depth: number }
  | { event: "ordered"; unit: number; card: string }
  | { event: "attacked"; unit: number; target: number; attack: string; hit: boolean; place: string | null }
  | { event: "battered"; unit: number; at: Point; hit: boolean }
  | { event: "dropped"; unit: number; item: string }
  | { event: "thinned" | "left"; unit: number; fate: string }
  | { event: "lost"; unit: number; count: number; fate: string }
  | { event: "transferred"; unit: number; to: number; count: number }
  | { event: "became" | "recovered"; unit: number; condition: string }
  | { event: "reshaped"; at: Point; tile: Tile };

/** A unit after some step. Its lists are replaced and never changed, so a shallow copy is enough. */
interface Unit {
  id: number;
  side: number;
  type: number;
  group: number | null;
  strength: number;
  lost: number;
  /** Where it is, or where it left the battle; null if it has not come on. */
  at: Point | null;
  /** Where it was when the step began. */
  from: Point | null;
  facing: Point | null;
  shape: { formation: string; frontage: number; depth: number } | null;
  conditions: readonly string[];
  /** Those laid in this step. */
  cards: readonly string[];
  fate: string | null;
  leftInStep: number;
}

interface Scene {
  step: number;
  units: Unit[];
  /** The tiles that have changed, by index. */
  reshaped: ReadonlyMap<number, Tile>;
}

interface Count {
  start: number;
  lost: number;
}
