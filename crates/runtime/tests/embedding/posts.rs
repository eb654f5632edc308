use std::time::Duration;

use coiljs::{Error, Runtime};

#[test]
fn thousands_of_posts_can_wait_at_once() {
    let handle = Runtime::builder().spawn().unwrap();
    handle.post(|runtime| runtime.eval::<()>("var gate = Promise.withResolvers()")).wait().unwrap();
    let posts: Vec<_> =
        (0..3000).map(|_| handle.post(|runtime| runtime.eval::<u8>("gate.promise"))).collect();
    handle.post(|runtime| runtime.eval::<()>("gate.resolve(1)")).wait().unwrap();
    assert!(posts.into_iter().all(|post| post.wait().unwrap() == 1));
}

#[test]
fn a_posts_limit_strikes_neither_a_later_post_nor_a_finished_one() {
    let handle = Runtime::builder().spawn().unwrap();
    let post = |milliseconds: Option<u64>, script: &'static str| {
        handle.post(move |runtime| {
            runtime.set_call_time_limit(milliseconds.map(Duration::from_millis));
            runtime.eval::<u8>(script)
        })
    };
    let late = post(Some(100), "new Promise(() => {})");
    let in_time = post(Some(400), "new Promise((resolve) => (globalThis.finish = resolve))");
    let busy = post(
        None,
        "finish(1); Promise.resolve().then(() => { for (const end = Date.now() + 500; Date.now() < end; ); return 2 })",
    );
    assert!(matches!((late.wait(), in_time.wait(), busy.wait()), (Err(Error::TimeLimit), Ok(1), Ok(2))));
}

#[test]
fn a_post_that_runs_the_loop_on_top_of_a_finished_one_returns() {
    let mut runtime = Runtime::new().unwrap();
    let handle = runtime.handle();
    let first =
        handle.post(|runtime| runtime.eval::<u8>("new Promise((resolve) => (globalThis.finish = resolve))"));
    let second = handle.post(|runtime| runtime.eval::<()>("finish(1)").and_then(|()| runtime.run()));
    let third = handle.post(|runtime| runtime.eval::<u8>("3"));
    runtime.run().unwrap();
    assert!(matches!((first.wait(), second.wait(), third.wait()), (Ok(1), Ok(()), Ok(3))));
}
