//! `native:os`: facts about the machine, from `coil_sys::machine`.

use std::num::NonZero;

use coil_core::native::{Exports, IntoJs, JsResult, SysContext};
use coil_sys::{constants, interfaces, machine, signal, usage};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("availableParallelism", [], || {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    });
    exports.function("memory", [], || (machine::total_memory(), usage::available_memory()));
    exports.function("uname", [], machine::uname);
    exports.function("uptime", [], machine::uptime);
    exports.function("loadAverage", [], machine::load_average);
    exports.function("cpus", [], || {
        machine::processors().into_iter().map(|cpu| (cpu.model, cpu.megahertz, cpu.times)).collect::<Vec<_>>()
    });
    exports.function("currentUser", [], || {
        let user = machine::current_user().syscall("getpwuid_r");
        user.map(|user| (user.uid, user.gid, vec![user.name, user.home, user.shell]))
    });
    exports.function("getPriority", ["pid"], |pid: i32| machine::priority(pid).syscall("getpriority"));
    exports.function("setPriority", ["pid", "priority"], |pid: i32, priority: i32| {
        machine::set_priority(pid, priority).syscall("setpriority")
    });
    exports.function("addresses", [], || {
        interfaces::addresses()
            .syscall("getifaddrs")
            .map(|all| all.into_iter().map(describe).collect::<Vec<_>>())
    });
    exports.function("dlopenFlags", [], || constants::DLOPEN_FLAGS.to_vec());
    exports.function("errorNumbers", [], || constants::ERROR_NUMBERS.to_vec());
    exports.function("signalNumbers", [], || signal::SIGNALS.to_vec());
    Ok(())
}

fn describe(it: interfaces::Address) -> impl IntoJs {
    let mac = it.mac.map(|byte| format!("{byte:02x}")).join(":");
    let network = (it.address.to_string(), it.netmask.to_string(), it.prefix_length(), it.scope);
    (it.interface, network, mac, it.is_loopback)
}
