/** Polls until `condition` gives something truthy, and returns that. A throw counts as "not yet". */
export async function until(condition, what = String(condition), timeoutMs = 30_000) {
  const deadline = performance.now() + timeoutMs;
  for (let pause = 5; ; pause = Math.min(pause * 1.5, 100)) {
    let cause: unknown;
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) throw new Error(`Gave up waiting for: ${what}`, { cause });
    await Bun.sleep(pause);
  }
}
