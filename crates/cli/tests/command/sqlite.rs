//! `node:sqlite` within permissions and limits, and misused from its own callbacks.

use std::fs;

use crate::Project;

const PRELUDE: &str = "const { DatabaseSync, backup } = require('node:sqlite');
    const attempt = (work) => { try { work(); console.log('done') } catch (error) { console.log(error.code) } };
    const db = new DatabaseSync(':memory:');";
const ENDLESS: &str = "WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted)";

fn project(script: &str) -> Project {
    Project::new(&format!("{PRELUDE} {script}"))
}

#[test]
fn sql_reaches_no_file_outside_the_grants() {
    let project = project(
        r#"for (const path of ['secret.db', 'file:secret.db?mode=ro', 'file:secret.db?vfs=unix', 'granted/link']) {
          attempt(() => new DatabaseSync(path));
          attempt(() => db.exec(`ATTACH '${path}' AS other`));
          attempt(() => db.prepare('ATTACH ? AS other').run(path));
        }
        attempt(() => db.exec("VACUUM INTO 'file:copy.db?v%66s=unix'"));
        attempt(() => db.exec("VACUUM INTO 'copy.db'"));
        attempt(() => db.exec("PRAGMA temp_store_directory = '.'"));
        backup(db, 'copy.db').catch((error) => console.log(error.code))"#,
    );
    let folder = project.0.path();
    fs::create_dir(folder.join("granted")).unwrap();
    project.write("secret.db", "");
    std::os::unix::fs::symlink("../secret.db", folder.join("granted/link")).unwrap();
    let run =
        project.run(&["--permission", "--allow-fs-read=granted", "--allow-fs-write=granted", "main.js"]);
    assert_eq!(run.output, "ERR_ACCESS_DENIED\n".repeat(16), "{}", run.errors);
    assert!(!folder.join("copy.db").exists());
}

#[test]
fn a_grant_for_a_database_covers_its_journals() {
    let project = project(
        "const own = new DatabaseSync('own.db');
        own.exec('CREATE TABLE t (x); INSERT INTO t VALUES (1); VACUUM; PRAGMA journal_mode = WAL; INSERT INTO t VALUES (2)');
        console.log(own.prepare('SELECT sum(x) sum FROM t').get().sum)",
    );
    let run = project.run(&["--permission", "--allow-fs-read=own.db", "--allow-fs-write=own.db", "main.js"]);
    assert_eq!((&*run.output, &*run.errors), ("3\n", ""));
}

#[test]
fn the_time_limit_ends_a_query_and_a_wait_for_a_lock() {
    let query = format!("db.exec('{ENDLESS} SELECT count(*) FROM counted')");
    let wait = "const holder = new DatabaseSync('a.db'); holder.exec('BEGIN EXCLUSIVE');
        new DatabaseSync('a.db', { timeout: 2e9 }).exec('BEGIN EXCLUSIVE')";
    for work in [&query, wait] {
        // A worker, since the command would end the process whether or not the call returned.
        let script = format!(
            "const {{ Worker, isMainThread, parentPort }} = require('node:worker_threads');
            if (isMainThread) {{
              const worker = new Worker(__filename).on('exit', console.log);
              worker.on('message', () => setTimeout(() => worker.terminate(), 50));
            }} else {{ parentPort.postMessage(0); {work} }}"
        );
        let run = project(&script).run(&["main.js"]);
        assert_eq!((&*run.output, &*run.errors), ("1\n", ""), "{work}");
    }
}

#[test]
fn the_memory_limit_counts_tables_sorts_and_values() {
    for work in [
        format!("db.exec('CREATE TABLE t AS {ENDLESS} SELECT randomblob(10000) FROM counted')"),
        format!("db.exec('PRAGMA temp_store = MEMORY; {ENDLESS} SELECT randomblob(10000) b FROM counted ORDER BY b')"),
        "db.exec('SELECT randomblob(9e8)')".into(),
        "for (const all = []; ; ) all[all.push(new DatabaseSync(':memory:')) - 1].exec('CREATE TABLE t AS SELECT randomblob(1e6)')".into(),
    ] {
        let run = project(&format!("attempt(() => {{ {work} }})")).run(&["--max-memory=32", "main.js"]);
        assert_eq!((run.code, &*run.output), (Some(125), ""), "{work}");
    }
}

#[test]
fn a_callback_cannot_pull_its_statement_away() {
    let run = project(
        "let misuse;
        db.function('f', () => attempt(misuse));
        const statement = db.prepare('SELECT f()');
        const session = db.createSession();
        for (misuse of [() => db.close(), () => statement.get(), () => db.deserialize(new Uint8Array(1)), () => session.close()]) {
          statement.get();
        }
        db.setAuthorizer(() => (attempt(() => db.exec('SELECT 1')), 0));
        db.prepare('SELECT 1');
        db.setAuthorizer(null);
        attempt(() => db.prepare('SELECT :a').get({ get a() { db.close(); return 1 } }))",
    )
    .run(&["main.js"]);
    assert_eq!(run.output, "ERR_INVALID_STATE\n".repeat(6), "{}", run.errors);
}

#[test]
fn closing_the_source_fails_its_backup() {
    let script = "db.exec('CREATE TABLE t AS SELECT randomblob(1e5)');
        backup(db, 'copy.db', { rate: 1, progress: () => db.close() }).catch((error) => console.log(error.code))";
    assert_eq!(project(script).run(&["main.js"]).output, "ERR_INVALID_STATE\n");
}
