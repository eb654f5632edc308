//! Calls a plug-in that uses an npm package. The plug-in may read its own folder, and nothing else.
//!
//! Run `npm install` in `examples/embedding/plugin` first.

use std::time::Duration;

use coiljs::{Module, Runtime};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    markdown: &'a str,
}

#[derive(Deserialize)]
struct Rendered {
    html: String,
    words: u32,
}

fn main() -> Result<(), coiljs::Error> {
    let host = Module::new().function("log", |(message,): (String,)| {
        println!("plug-in: {message}");
        Ok(())
    });
    let plugin = Runtime::builder()
        .cwd(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin"))
        .module("host", host)
        .flags(["--permission", "--allow-fs-read=."])
        .memory_limit(128 << 20)
        .busy_limit(Duration::from_secs(10))
        .spawn()?;

    let page = Page { title: "Welcome", markdown: "# Hello\n\nFrom an *npm* package." };
    let Rendered { html, words } =
        plugin.call("./index.js", "render", (page,)).time_limit(Duration::from_secs(10)).wait()?;
    println!("{html}({words} words)");
    Ok(())
}
