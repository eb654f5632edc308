//! `native:os`: facts about the machine.

use std::num::NonZero;

use coil_core::native::{Exports, IntoJs, JsResult, SysContext};
use coil_sys::{errno, interfaces, machine, process, signals, users};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("availableParallelism", [], || {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    });
    exports.function("memory", [], || (machine::total_memory(), machine::available_memory()));
    exports.function("uname", [], machine::uname);
    exports.function("uptime", [], machine::uptime);
    exports.function("loadAverage", [], machine::load_average);
    exports.function("cpus", [], || {
        machine::processors().into_iter().map(|cpu| (cpu.model, cpu.megahertz, cpu.times)).collect::<Vec<_>>()
    });
    exports.function("currentUser", [], || {
        let user = users::current_user().syscall("getpwuid_r");
        user.map(|user| (user.uid, user.gid, vec![user.name, user.home, user.shell]))
    });
    exports.function("getPriority", ["pid"], |pid: i32| process::priority(pid).syscall("getpriority"));
    exports.function("setPriority", ["pid", "priority"], |pid: i32, priority: i32| {
        process::set_priority(pid, priority).syscall("setpriority")
    });
    exports.function("addresses", [], || {
        interfaces::addresses()
            .syscall("getifaddrs")
            .map(|all| all.into_iter().map(describe).collect::<Vec<_>>())
    });
    exports.function("dlopenFlags", [], || process::DLOPEN_FLAGS.to_vec());
    exports.function("errorNumbers", [], || errno::ERROR_NUMBERS.to_vec());
    exports.function("signalNumbers", [], || signals::SIGNALS.to_vec());
    Ok(())
}

fn describe(it: interfaces::Address) -> impl IntoJs {
    let mac = it.mac.map(|byte| format!("{byte:02x}")).join(":");
    let network = (it.address.to_string(), it.netmask.to_string(), it.prefix_length(), it.scope);
    (it.interface, network, mac, it.is_loopback)
}
