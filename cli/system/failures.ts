const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EROFS: "its file system is read-only",
  ENOSPC: "the disk is full",
};

/** Why a file could not be used, in words that follow a colon. */
export function fileFault(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}

/** For what may well fail, such as reading a file of a process that has just ended. */
export function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string, reviver?: Parameters<typeof JSON.parse>[1]): unknown {
  return orElse(undefined, () => JSON.parse(text, reviver));
}
