//! Modules that the embedding program supplies by name. They hide files and packages of the same name.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::JsValue;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;
use url::Url;

const SCHEME: &str = "host";

/// What a host-supplied module is made from.
#[derive(Clone)]
pub enum HostModule {
    /// CommonJS or an ES module, whichever its syntax is. It resolves its requests from the working directory.
    Source(Rc<str>),
    /// What `require` returns. `import` also sees its properties as named exports.
    Exports(JsValue),
    /// A module of Coil's own: the default export of this builtin file.
    Builtin(&'static str),
}

pub(super) struct HostModules(RefCell<FxHashMap<String, HostModule>>);

impl Default for HostModules {
    fn default() -> Self {
        Self(RefCell::new([("coil:loop".into(), HostModule::Builtin("coil/loop.js"))].into_iter().collect()))
    }
}

impl HostModules {
    pub fn insert(&self, name: String, module: HostModule) {
        self.0.borrow_mut().insert(name, module);
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.borrow().contains_key(name)
    }

    pub fn get(&self, name: &str) -> Option<HostModule> {
        self.0.borrow().get(name).cloned()
    }

    /// The URL by which `import` knows the module `name`.
    pub(crate) fn url_of(&self, name: &str) -> Option<Url> {
        let url =
            self.has(name).then(|| format!("{SCHEME}:{}", utf8_percent_encode(name, NON_ALPHANUMERIC)))?;
        Url::parse(&url).ok()
    }
}

/// The name of the host's module at `url`, if that is what it is.
pub(super) fn name_of(url: &Url) -> Option<String> {
    (url.scheme() == SCHEME).then(|| percent_decode_str(url.path()).decode_utf8_lossy().into_owned())
}
