//! The user and groups of the process.

use coil_core::native::{Context, ContextExt, Exports, SysError};
use coil_sys::errno::Errno;
use coil_sys::users;

pub(super) fn add_members(members: &mut Exports<'_>) {
    members.function("getuid", [], users::real_user);
    members.function("geteuid", [], users::effective_user);
    members.function("getgid", [], users::real_group);
    members.function("getegid", [], users::effective_group);
    members.function("getgroups", [], || {
        let (mut groups, own) = (users::groups().unwrap_or_default(), users::effective_group());
        if !groups.contains(&own) {
            groups.push(own);
        }
        groups
    });
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("userId", ["name"], |name: String| users::user_id(&name));
    exports.function("groupId", ["name"], |name: String| users::group_id(&name));
    exports.function("changeIdentity", ["syscall", "ids", "user"], change);
}

/// Returns 0 or a negative error number. An embedded script may not change who its host is.
fn change(syscall: String, ids: Vec<u32>, user: Option<String>, context: &mut Context) -> i32 {
    if !context.process().is_real {
        return Errno::PERM.negative();
    }
    let changed = match (&*syscall, &*ids) {
        ("setuid", &[id]) => users::set_user(id),
        ("seteuid", &[id]) => users::set_effective_user(id),
        ("setgid", &[id]) => users::set_group(id),
        ("setegid", &[id]) => users::set_effective_group(id),
        ("initgroups", &[id]) => users::init_groups(&user.unwrap_or_default(), id),
        ("setgroups", ids) => users::set_groups(ids),
        _ => Err(Errno::INVAL.into()),
    };
    changed.map_or_else(|error| SysError::errno_of(&error), |()| 0)
}
