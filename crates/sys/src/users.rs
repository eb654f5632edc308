//! Users and groups, and those that the process runs as. A change applies to every thread.

pub use crate::os::users::{
    current_user, effective_group, effective_user, group_id, groups, init_groups, real_group, real_user,
    set_effective_group, set_effective_user, set_group, set_groups, set_user, user_id,
};

/// An entry of the user database.
pub struct User {
    /// The user's id.
    pub uid: u32,
    /// The id of the user's main group.
    pub gid: u32,
    /// The login name.
    pub name: String,
    /// The home folder.
    pub home: String,
    /// The login shell.
    pub shell: String,
}
