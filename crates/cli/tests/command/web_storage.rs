//! The file behind `localStorage`, whose format is Node's.

use crate::{Project, assert_mentions};

const FLAGS: [&str; 3] = ["--experimental-webstorage", "--localstorage-file=items.db", "--no-warnings"];

fn run(project: &Project, code: &str) -> String {
    let run = project.run(&[&FLAGS[..], &["-p", code]].concat());
    run.output + &run.errors
}

#[test]
fn a_file_that_node_wrote_opens_and_keeps_its_total() {
    let project = Project::new("");
    std::fs::write(project.0.path().join("items.db"), include_bytes!("web_storage_from_node.db")).unwrap();
    assert_eq!(
        run(&project, "localStorage.b = 'xyz'; JSON.stringify(localStorage)"),
        "{\"a\":\"é\",\"b\":\"xyz\"}\n"
    );
    let total = "new (require('node:sqlite').DatabaseSync)('items.db')
        .prepare('SELECT total_size FROM nodejs_webstorage_state').get().total_size";
    assert_eq!(run(&project, total), "12\n");
}

#[test]
fn a_newer_format_or_another_kind_of_file_is_refused_and_left_alone() {
    let project = Project::new("");
    run(
        &project,
        "localStorage.a = 1;
        new (require('node:sqlite').DatabaseSync)('items.db').exec('UPDATE nodejs_webstorage_state SET schema_version = 2')",
    );
    assert_mentions(&run(&project, "localStorage.a"), &["ERR_INVALID_STATE", "newer version"]);

    let project = Project::new("");
    project.write("items.db", "notes, and no database");
    assert_mentions(&run(&project, "localStorage.a = 1"), &["file is not a database"]);
    assert_eq!(project.read("items.db"), "notes, and no database");
}
