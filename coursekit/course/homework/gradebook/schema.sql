-- Format 2. A handle is a name as some source gave it, such as canvas:1234 or file:s01.
-- Rows belong to handles, and people.py works out which handles are one student.
CREATE TABLE IF NOT EXISTS homework (
    name TEXT PRIMARY KEY,
    folder TEXT NOT NULL,        -- Where its files are written, below the gradebook's folder.
    questions TEXT,              -- JSON. NULL until it is first graded.
    seconds REAL NOT NULL DEFAULT 30,
    memory INTEGER NOT NULL DEFAULT 2048,
    hide_names INTEGER NOT NULL DEFAULT 0,
    due TEXT,
    penalty REAL NOT NULL DEFAULT 0,   -- Per cent of full marks, for each day begun.
    most REAL NOT NULL DEFAULT 100
);
CREATE TABLE IF NOT EXISTS roster (
    handle TEXT PRIMARY KEY, name TEXT NOT NULL, email TEXT, sis TEXT, login TEXT, section TEXT
);
CREATE TABLE IF NOT EXISTS links (handle TEXT PRIMARY KEY, same_as TEXT NOT NULL, by_hand INTEGER);
CREATE TABLE IF NOT EXISTS dropped (handle TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS canvas_columns (
    title TEXT PRIMARY KEY,
    points REAL,
    grades TEXT NOT NULL         -- JSON: what Canvas had already, by student.
);
CREATE TABLE IF NOT EXISTS moodle_times (handle TEXT PRIMARY KEY, handed_in TEXT);
CREATE TABLE IF NOT EXISTS submissions (
    id INTEGER PRIMARY KEY,
    homework TEXT NOT NULL,
    handle TEXT NOT NULL,
    name TEXT NOT NULL,
    file TEXT NOT NULL,
    source TEXT NOT NULL DEFAULT '',   -- The folder or zip file that last held it.
    content TEXT NOT NULL,       -- A digest of the notebook and its helper files.
    attempt INTEGER NOT NULL DEFAULT 0,
    late INTEGER NOT NULL DEFAULT 0,   -- As Canvas says.
    modified REAL NOT NULL DEFAULT 0,
    received TEXT NOT NULL,      -- When the gradebook first saw it.
    handed_in TEXT,
    batch INTEGER NOT NULL DEFAULT 0,  -- Which run of `grade` brought it, and which last saw it.
    seen INTEGER NOT NULL DEFAULT 0,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    setting TEXT,                -- A digest of all else that its result depends on.
    result TEXT                  -- JSON: its status, notes, answers and verdicts.
);
-- Apart, so that working out grades reads no pictures.
CREATE TABLE IF NOT EXISTS notebooks (
    submission INTEGER PRIMARY KEY,
    archive BLOB,                -- A zip file. NULL if it was graded in format 1, or is unreadable.
    shown TEXT                   -- JSON: its answers and outputs as HTML.
);
CREATE TABLE IF NOT EXISTS runs (job TEXT PRIMARY KEY, verdict TEXT NOT NULL);
-- Marks and adjustments are only ever added. The latest counts.
CREATE TABLE IF NOT EXISTS marks (
    id INTEGER PRIMARY KEY,
    homework TEXT NOT NULL,
    handle TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,        -- A digest of what was marked.
    points REAL,
    comment TEXT NOT NULL DEFAULT '',
    ticks TEXT NOT NULL DEFAULT '',
    reason TEXT NOT NULL DEFAULT '',   -- Given for an override.
    source TEXT NOT NULL,        -- The sheet or marker.
    base INTEGER NOT NULL DEFAULT 0,   -- How many earlier marks that source had seen.
    time TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS adjustments (
    id INTEGER PRIMARY KEY,
    homework TEXT NOT NULL,
    handle TEXT NOT NULL,
    kind TEXT NOT NULL,          -- total, excuse, due, handed_in, use or undo.
    value TEXT,
    content TEXT,                -- The submission that counted at the time.
    reason TEXT NOT NULL,
    time TEXT NOT NULL
);
-- The ids that mark sheets were given, and the answers that they stand for.
CREATE TABLE IF NOT EXISTS tickets (
    id TEXT NOT NULL,
    homework TEXT NOT NULL,
    handle TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (homework, id)
);
PRAGMA user_version = 2;
