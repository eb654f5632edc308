use std::time::Duration;

use coiljs::{Error, Runtime};

use crate::Captured;

fn with_assembler(mut runtime: Runtime) -> Runtime {
    let assembler = include_str!("../../../../conformance/fixtures/wasm.cjs");
    runtime.eval::<()>(&format!("var module = {{}}; {assembler}; var {{ run }} = module.exports;")).unwrap();
    runtime
}

#[test]
fn an_instance_goes_on_after_the_limit_of_one_call() {
    let mut runtime = with_assembler(crate::runtime());
    let script = "var { spin, seven } = run({ funcs: {
        spin: ['->', 'loop void br 0 end'], seven: ['-> i32', 'i32.const 7'] } })";
    runtime.eval::<()>(script).unwrap();
    runtime.set_call_time_limit(Some(Duration::from_millis(30)));
    assert!(matches!(runtime.eval::<()>("spin()"), Err(Error::TimeLimit)));
    runtime.set_call_time_limit(None);
    assert_eq!(runtime.eval::<i32>("seven()").unwrap(), 7);
}

#[test]
fn a_small_thread_has_room_for_a_stack_overflow() {
    let overflow = || {
        let script = "try { run({ funcs: { f: ['->', 'call 0'] } }).f() } catch (error) { error.name }";
        with_assembler(crate::runtime()).eval::<String>(script).unwrap()
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(overflow).unwrap();
    assert_eq!(thread.join().unwrap(), "RangeError");
}

#[test]
fn wasi_writes_to_the_hosts_stream() {
    let output = Captured::default();
    let mut runtime = Runtime::builder().stdout(output.clone()).stderr(Captured::default()).build().unwrap();
    let script = "const wasi = new (process.getBuiltinModule('wasi').WASI)({ version: 'preview1' });
        const memory = new WebAssembly.Memory({ initial: 1 });
        wasi.initialize({ exports: { memory } });
        Buffer.from(memory.buffer).write('\\x08\\0\\0\\0\\x02\\0\\0\\0hi');
        wasi.wasiImport.fd_write(1, 0, 1, 16)";
    assert_eq!(runtime.eval::<i32>(script).unwrap(), 0);
    assert_eq!(output.text(), "hi");
}
