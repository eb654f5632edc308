use std::io;

use coiljs::{Exception, Function, HostError, Module};

use crate::with_globals;

/// What a script sees of `error`, from each kind of function.
fn as_seen(error: fn() -> HostError) -> String {
    let host = Module::new()
        .function("now", move |()| Err::<(), _>(error()))
        .blocking("pooled", move |()| Err::<(), _>(error()))
        .future("later", move |()| async move { Err::<(), _>(error()) });
    let script = "Promise.all([now, pooled, later].map((fail) => Promise.try(fail).catch((error) =>
        [error.constructor.name, error.stack.split('\\n')[0], error.code, error.errno, error.cause?.code].join('|'))))";
    let [now, pooled, later]: [String; 3] = with_globals(host).eval(script).unwrap();
    assert_eq!([&pooled, &later], [&now; 2]);
    now
}

#[test]
fn an_exception_keeps_its_name_and_code() {
    assert_eq!(
        as_seen(|| Exception::new("TypeError", "no").with_code("E").into()),
        "TypeError|TypeError: no|E||"
    );
    assert_eq!(as_seen(|| Exception::new("QuotaError", "no").into()), "Error|QuotaError: no|||");

    let host =
        Module::new().function("fail", |()| Err::<(), _>(Exception::new("Odd", "no").with_code("E").into()));
    let back = with_globals(host).eval::<()>("fail()").unwrap_err();
    assert_eq!((back.to_string(), back.exception().unwrap().code.as_deref()), ("Odd: no".into(), Some("E")));
}

#[test]
fn an_io_error_arrives_as_nodes_would() {
    let absent = || std::fs::read("/no/such/file").unwrap_err().into();
    assert_eq!(as_seen(absent), "Error|Error: ENOENT: no such file or directory|ENOENT|-2|");
    assert_eq!(
        as_seen(|| io::Error::new(io::ErrorKind::TimedOut, "slow").into()),
        "Error|Error: slow|ETIMEDOUT|-110|"
    );
    assert_eq!(as_seen(|| io::Error::other("odd").into()), "Error|Error: odd|||");
}

#[test]
fn a_source_becomes_the_cause() {
    #[derive(Debug, thiserror::Error)]
    #[error("cannot load")]
    struct Wrapper(#[source] io::Error);
    assert_eq!(
        as_seen(|| Wrapper(io::ErrorKind::NotFound.into()).into()),
        "Error|Error: cannot load|||ENOENT"
    );
}

#[test]
fn a_cause_reaches_the_host_and_comes_back() {
    let host =
        Module::new().future("relay", |(fail,): (Function,)| async move { Ok(fail.call::<()>(()).await?) });
    let mut runtime = with_globals(host);
    let fail =
        "() => { throw new TypeError('outer', { cause: Object.assign(new Error('inner'), { code: 'E' }) }) }";
    let error = runtime.eval::<()>(&format!("({fail})()")).unwrap_err();
    let cause = error.exception().unwrap().cause.as_deref().unwrap();
    assert_eq!((&*cause.message, cause.code.as_deref(), &cause.cause), ("inner", Some("E"), &None));
    assert_eq!(runtime.eval::<String>(&format!("relay({fail}).catch((it) => it.cause.code)")).unwrap(), "E");

    let endless = runtime.eval::<()>("const own = new Error('again'); throw own.cause = own").unwrap_err();
    assert_eq!(std::iter::successors(endless.exception(), |it| it.cause.as_deref()).count(), 9);
}
