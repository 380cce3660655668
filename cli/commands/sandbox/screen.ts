/** A sandbox's screen, in pixels. */
export const SCREEN = { usual: { width: 1280, height: 800 }, leastSide: 64, mostSide: 8192 };
