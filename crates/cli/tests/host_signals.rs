//! A host's own handler of `SIGSEGV`, beside WebAssembly's. Handlers belong to a process, so this has its own.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};

use coiljs::{Module, Runtime};

static PAGE: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
static HANDLED: AtomicUsize = AtomicUsize::new(0);

/// Opens the page on demand, as a collector's write barrier does.
extern "C" fn on_fault(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: a handler with `SA_SIGINFO` gets a valid record, and the page is this test's.
    unsafe {
        if (*info).si_addr() != PAGE.load(SeqCst) {
            libc::abort();
        }
        libc::mprotect(PAGE.load(SeqCst), 1, libc::PROT_READ | libc::PROT_WRITE);
    }
    HANDLED.fetch_add(1, SeqCst);
}

/// Writes to the closed page, and gives the number of faults that the host has handled.
fn fault() -> usize {
    // SAFETY: the page is mapped, and the handler makes it writable.
    unsafe {
        libc::mprotect(PAGE.load(SeqCst), 1, libc::PROT_NONE);
        PAGE.load(SeqCst).cast::<u8>().write_volatile(1);
    }
    HANDLED.load(SeqCst)
}

#[test]
fn the_host_keeps_its_faults_and_a_module_keeps_its_traps() {
    // SAFETY: this maps a new page, and zeros are a valid `sigaction`.
    unsafe {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        PAGE.store(libc::mmap(null_mut(), 1, libc::PROT_NONE, flags, -1, 0), SeqCst);
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fault as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        assert_eq!(libc::sigaction(libc::SIGSEGV, &raw const action, null_mut()), 0);
    }
    assert_eq!(fault(), 1);

    let host = Module::new().function("fault", |()| Ok(fault()));
    let mut runtime = Runtime::builder().globals(host).build().unwrap();
    let assembler = include_str!("../../../conformance/fixtures/wasm.cjs");
    let script = "var { stray, callHost } = module.exports.run({
          memory: { min: 1 }, imports: [['fault', 'func', '-> i32']],
          funcs: { stray: ['-> i32', 'i32.const -8 i32.load 0'], callHost: ['-> i32', 'call 0'] } }, { fault });";
    runtime.eval::<()>(&format!("var module = {{}}; {assembler}; {script}")).unwrap();
    let trap = "try { stray() } catch (error) { error.name }";

    assert_eq!(runtime.eval::<String>(trap).unwrap(), "RuntimeError");
    assert_eq!(fault(), 2);
    assert_eq!(runtime.eval::<usize>("callHost()").unwrap(), 3, "beneath a module's frames");
    assert_eq!(std::thread::spawn(fault).join().unwrap(), 4, "on a thread that has run none");
    assert_eq!(runtime.eval::<String>(trap).unwrap(), "RuntimeError");
    drop(runtime);
    assert_eq!(fault(), 5);
}
