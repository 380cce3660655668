const KiB = 1024;
const MiB = 1024 * KiB;

/** Every size, depth and time that the host bounds. Text lengths are UTF-16 units. */
export const LIMITS = {
  /** One request line: room for a 10 MiB clipboard image in base64. */
  requestBytes: 14 * MiB,
  /** JSON values in one request line. Millions of small ones would take seconds and a gigabyte to parse. */
  requestValues: 20_000,
  /** Of the unfinished request lines of all connections together. */
  unfinishedBytes: 32 * MiB,
  connections: 128,
  requestsPerConnection: 64,
  deadlineMs: 30_000,
  defaultWaitMs: 5_000,
  waitMs: 3_600_000,
  /** A read fails once its app has answered nothing for this long. */
  silenceMs: 5_000,
  /** A walk stops here, or at a longer timeout, and is flagged as cut. */
  walkMs: 10_000,
  treeNodes: 50_000,
  treeDepth: 200,
  defaultElements: 2_000,
  /** Of one label or value in a snapshot; `read` gives the whole. */
  valueLength: 1_000,
  readLength: 16 * MiB,
  readRows: 200_000,
  textLength: 1 * MiB,
  /** Of text that has to go key by key. More would not be in by the deadline. */
  keyedLength: 8_192,
  selectorLength: 2_048,
  selectorSteps: 16,
  patternLength: 256,
  /** Instructions of a compiled pattern, and instructions times characters for one search. */
  patternSize: 2_000,
  patternWork: 25_000_000,
  chords: 256,
  formFields: 256,
  imageBytes: 10 * MiB,
  /** Labels, cells and icons in one window that is read from its pixels. */
  ocrPhrases: 5_000,
  /** How long the engine may take to load, on top of any timeout. */
  ocrStartMs: 60_000,
  snapshots: 256,
  snapshotMs: 600_000,
  /** Elements held by all snapshots together; the oldest snapshots go first. */
  snapshotElements: 200_000,
  watches: 32,
  /** A watch ends once this many changes are waiting, or once nobody has asked for them for this long. */
  unreadChanges: 100_000,
  unreadWatchMs: 120_000,
  snapshotFileBytes: 64 * MiB,
  ruleFileBytes: 1 * MiB,
  /** What `desktop trace` keeps; the oldest go first. The bytes are those of pictures and trees. */
  traceSteps: 5_000,
  traceViewBytes: 128 * MiB,
  recordedApps: 16,
  recordedSteps: 10_000,
  recordings: 4,
  journalDays: 30,
} as const;

/** `LIMITS.textLength`, as every message and manual says it. */
export const TEXT_LIMIT = "at most 1,048,576 characters";
