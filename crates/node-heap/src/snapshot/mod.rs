//! Heap snapshots, in the format that Chrome DevTools opens.

mod graph;
mod keys;
mod names;
mod writer;

use std::cell::RefCell;
use std::io::{self, Read, Seek, Write};
use std::rc::Rc;

use boa_engine::host::heap::{HeapNode, Identity};
use coil_core::memory::Charge;
use coil_core::native::{Buffer, Context, JsObject, SysContext, SysResult};
use tempfile::SpooledTempFile;

use graph::Graph;
pub(crate) use keys::KeySet;
pub(crate) use names::{key_name, text_of};

/// A longer snapshot waits in a file that has no name.
const SPOOLED_IN_MEMORY: usize = 4 << 20;

pub(crate) fn write(sink: &mut dyn Write, timeline: &[u64], context: &mut Context) -> io::Result<()> {
    let global = context.global_object();
    writer::write(&Graph::new(context)?, &global, timeline, sink)
}

/// A snapshot that waits to be read. No script can run while one is taken, so none can be given it as it comes.
pub(crate) struct Spool(RefCell<Option<(SpooledTempFile, Charge)>>);

coil_core::plain_native_value!(Spool);

impl Spool {
    /// Takes a snapshot. `timeline` has times in microseconds, each followed by the last id that had been given.
    pub(crate) fn of_heap(timeline: &[u64], context: &mut Context) -> SysResult<Self> {
        let mut file = SpooledTempFile::new(SPOOLED_IN_MEMORY);
        write(&mut file, timeline, context).and_then(|()| file.rewind()).syscall("write")?;
        let mut charge = Charge::empty(context);
        charge.set(if file.is_rolled() { 0 } else { SPOOLED_IN_MEMORY });
        Ok(Self(Some((file, charge)).into()))
    }

    /// The next `length` bytes, or nothing at the end. Asking for none closes it.
    pub(crate) fn read(self: Rc<Self>, length: u64) -> SysResult<Option<Buffer>> {
        let mut bytes = Vec::new();
        if let Some((file, _)) = &mut *self.0.borrow_mut() {
            file.take(length).read_to_end(&mut bytes).syscall("read")?;
        }
        if bytes.is_empty() {
            self.0.take();
        }
        Ok((!bytes.is_empty()).then_some(Buffer(bytes)))
    }
}

/// Gives every node an id. Returns the last of those, and then the number and the bytes of the nodes in each range
/// of ids. `last_ids` are where the ranges end, and one more range has the rest.
pub(crate) fn count_objects(last_ids: Vec<u32>, context: &mut Context) -> SysResult<(u32, Vec<usize>)> {
    let (graph, mut totals) = (Graph::new(context)?, vec![0; 2 * (last_ids.len() + 1)]);
    for (node, id) in graph.nodes() {
        let range = last_ids.partition_point(|&last| last < id);
        totals[2 * range] += 1;
        totals[2 * range + 1] += graph.measure(&node).0;
    }
    Ok((graph.last_id(), totals))
}

pub(crate) fn id_of(object: &JsObject, context: &mut Context) -> SysResult<Option<u32>> {
    let graph = Graph::new(context)?;
    Ok(HeapNode::of(&object.clone().into()).and_then(|node| graph.id_of(&node)))
}

pub(crate) fn object_with_id(id: u32, context: &mut Context) -> SysResult<Option<JsObject>> {
    let graph = Graph::new(context)?;
    let found = graph.nodes().find(|(_, own)| *own == id);
    Ok(match found.map(|(node, _)| node.identity()) {
        Some(Identity::Object(object, _) | Identity::Function(object, _)) => Some(object),
        _ => None,
    })
}
