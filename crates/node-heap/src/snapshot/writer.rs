//! Writes a graph as a `.heapsnapshot`, one pass for each of the format's arrays.

use std::io::{self, BufWriter, Write};

use boa_engine::host::function_location;
use boa_engine::host::heap::{Content, HeapNode, Identity, Link, StringForm};
use coil_core::native::{JsObject, JsString};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::names::{EdgeType, LONGEST_NAME, NodeType, describe, key_name, text_of};

const META: &str = concat!(
    r#"{"node_fields":["type","name","id","self_size","edge_count","detachedness"],"#,
    r#""node_types":[["hidden","array","string","object","code","closure","regexp","number","native","#,
    r#""synthetic","concatenated string","sliced string","symbol","bigint","object shape"],"#,
    r#""string","number","number","number","number"],"#,
    r#""edge_fields":["type","name_or_index","to_node"],"#,
    r#""edge_types":[["context","element","property","internal","hidden","shortcut","weak"],"#,
    r#""string_or_number","node"],"#,
    r#""trace_function_info_fields":["function_id","name","script_name","script_id","line","column"],"#,
    r#""trace_node_fields":["id","function_info_index","count","size","children"],"#,
    r#""sample_fields":["timestamp_us","last_assigned_id"],"#,
    r#""location_fields":["object_index","script_id","line","column"]}"#,
);
const NODE_FIELDS: usize = 6;
/// The nodes that come before the heap's own. Each holds the ones that its place in `root_edges` lists.
const ROOTS: [&str; 4] = ["", "(GC roots)", "(Stack roots)", "(Global handles)"];
const BUFFER_BYTES: usize = 64 << 10;

type Edge = [usize; 3];

/// The table of strings starts with the heap's own, which are read from there as it is written. So this holds
/// only the names of classes, variables and the like.
struct Names<'a> {
    graph: &'a Graph<'a>,
    first_string: usize,
    string_count: usize,
    others: FxHashMap<Box<str>, usize>,
}

fn string_of(node: &HeapNode) -> Option<JsString> {
    match node.as_erased().is_none().then(|| node.identity())? {
        Identity::Primitive(value) => value.as_string(),
        _ => None,
    }
}

impl<'a> Names<'a> {
    fn new(graph: &'a Graph<'a>) -> Self {
        let mut strings = graph.nodes().enumerate().filter(|(_, (node, _))| string_of(node).is_some());
        let first_string = strings.next().map(|(index, _)| index);
        let string_count = usize::from(first_string.is_some()) + strings.count();
        Self { graph, first_string: first_string.unwrap_or(0), string_count, others: FxHashMap::default() }
    }

    fn index_of(&mut self, name: &str) -> usize {
        if let Some(&index) = self.others.get(name) {
            return index;
        }
        let index = self.string_count + self.others.len();
        self.others.insert(name.into(), index);
        index
    }

    fn edge(&mut self, link: &Link, target: &HeapNode) -> Edge {
        let (edge_type, name) = match link {
            Link::Property(key) => {
                let own =
                    HeapNode::of(key).filter(|_| key.is_string()).and_then(|key| self.graph.index_of(&key));
                let first = self.first_string;
                (EdgeType::Property, own.map_or_else(|| self.index_of(&key_name(key)), |index| index - first))
            }
            Link::Getter(key) => (EdgeType::Property, self.index_of(&format!("get {}", key_name(key)))),
            Link::Setter(key) => (EdgeType::Property, self.index_of(&format!("set {}", key_name(key)))),
            Link::Element(index) => (EdgeType::Element, *index as usize),
            Link::Prototype => (EdgeType::Property, self.index_of("__proto__")),
            Link::Key => (EdgeType::Internal, self.index_of("key")),
            Link::Value => (EdgeType::Internal, self.index_of("value")),
            Link::WeakMapValue => (EdgeType::Internal, self.index_of("value in a WeakMap")),
            Link::Variable(name) | Link::Local(name) => {
                (EdgeType::Context, self.index_of(&text_of(name).unwrap_or_default()))
            }
            Link::Internal(name) => (EdgeType::Internal, self.index_of(name)),
            Link::Weak => (EdgeType::Weak, self.index_of("target")),
        };
        [edge_type as usize, name, self.place_of(target)]
    }

    /// Where the node starts in the array of nodes.
    fn place_of(&self, node: &HeapNode) -> usize {
        self.graph.index_of(node).map_or(0, |index| (ROOTS.len() + index) * NODE_FIELDS)
    }

    /// DevTools measures distances from the objects that the first node holds.
    fn root_edges(&mut self, global: &JsObject) -> [Vec<Edge>; ROOTS.len()] {
        let element = |number: usize, root: usize| [EdgeType::Element as usize, number, root * NODE_FIELDS];
        let (mut first, mut stack, mut handles) = (vec![element(1, 1)], Vec::new(), Vec::new());
        let mut on_stack = FxHashMap::<u64, u64>::default();
        for (link, target) in self.graph.stack_edges() {
            *on_stack.entry(target.key()).or_default() += 1;
            stack.push(self.edge(&link, &target));
        }
        let shortcut = self.index_of("root");
        let mut add_shortcut = |place| first.push([EdgeType::Shortcut as usize, shortcut, place]);
        HeapNode::of(&global.clone().into()).inspect(|global| add_shortcut(self.place_of(global)));
        for (root, count) in self.graph.view.roots() {
            if on_stack.get(&root.key()).is_none_or(|held| held < count) {
                handles.push([EdgeType::Element as usize, handles.len() + 1, self.place_of(root)]);
            }
            if matches!(
                root.identity(),
                Identity::Object(..) | Identity::Function(..) | Identity::Scope { .. }
            ) {
                add_shortcut(self.place_of(root));
            }
        }
        [first, vec![element(1, 2), element(2, 3)], stack, handles]
    }
}

/// The JSON, which has only ASCII in it. The first failure ends the writing.
struct Output<'a> {
    sink: BufWriter<&'a mut dyn Write>,
    result: io::Result<()>,
    is_first_item: bool,
}

impl Output<'_> {
    fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        if self.result.is_ok() {
            self.result = self.sink.write_all(bytes);
        }
    }

    fn start_array(&mut self, name: &str) {
        self.text(&format!(",\n\"{name}\":["));
        self.is_first_item = true;
    }

    fn end_array(&mut self) -> io::Result<()> {
        self.text("]");
        std::mem::replace(&mut self.result, Ok(()))
    }

    fn start_item(&mut self) {
        if !std::mem::take(&mut self.is_first_item) {
            self.text(",");
        }
    }

    fn row(&mut self, numbers: &[usize]) {
        for &number in numbers {
            self.start_item();
            self.text(itoa::Buffer::new().format(number));
        }
        self.text("\n");
    }

    /// It takes code units, since a string may have half of a pair.
    fn string(&mut self, units: impl Iterator<Item = u16>) {
        self.start_item();
        self.text("\n\"");
        for unit in units {
            match u8::try_from(unit) {
                Ok(byte @ (b'"' | b'\\')) => self.bytes(&[b'\\', byte]),
                Ok(byte @ b' '..=b'~') => self.bytes(&[byte]),
                _ => self.text(&format!("\\u{unit:04x}")),
            }
        }
        self.text("\"");
    }
}

/// `timeline` has times in microseconds, each followed by the last id that had been given by then.
pub(super) fn write(
    graph: &Graph<'_>,
    global: &JsObject,
    timeline: &[u64],
    sink: &mut dyn Write,
) -> io::Result<()> {
    let mut out =
        Output { sink: BufWriter::with_capacity(BUFFER_BYTES, sink), result: Ok(()), is_first_item: true };
    let mut names = Names::new(graph);
    let roots = names.root_edges(global);
    let (nodes, edges) =
        (ROOTS.len() + graph.len(), graph.edge_count + roots.iter().map(Vec::len).sum::<usize>());
    out.text(&format!(
        r#"{{"snapshot":{{"meta":{META},"node_count":{nodes},"edge_count":{edges},"trace_function_count":0}}"#
    ));

    out.start_array("nodes");
    for (index, (name, edges)) in ROOTS.iter().zip(&roots).enumerate() {
        out.row(&[NodeType::Synthetic as usize, names.index_of(name), 2 * index + 1, 0, edges.len(), 0]);
    }
    write_nodes(&mut names, global, &mut out);
    out.end_array()?;

    out.start_array("edges");
    roots.into_iter().flatten().for_each(|edge| out.row(&edge));
    for (node, _) in graph.nodes() {
        graph.view.contents(&node, &mut |content| {
            if let Content::Edge(link, target) = content {
                out.row(&names.edge(&link, &target));
            }
        });
    }
    out.end_array()?;

    out.text(",\n\"trace_function_infos\":[],\n\"trace_tree\":[]");
    out.start_array("samples");
    timeline.as_chunks::<2>().0.iter().for_each(|sample| out.row(&sample.map(|number| number as usize)));
    out.end_array()?;

    out.start_array("locations");
    write_locations(&names, &mut out);
    out.end_array()?;

    out.start_array("strings");
    write_strings(names, &mut out);
    out.end_array()?;
    out.sink.write_all(b"}")?;
    out.sink.flush()
}

fn write_nodes(names: &mut Names<'_>, global: &JsObject, out: &mut Output<'_>) {
    let graph = names.graph;
    for (index, (node, id)) in graph.nodes().enumerate() {
        let (node_type, name) = match node.identity() {
            Identity::Object(object, _) if object == *global => (NodeType::Object, Some("global".into())),
            identity => describe(&identity),
        };
        let first_string = names.first_string;
        let name = name.map_or_else(|| index - first_string, |name| names.index_of(&name));
        let (bytes, edges) = graph.measure(&node);
        out.row(&[node_type as usize, name, id as usize, bytes, edges, 0]);
    }
}

fn write_locations(names: &Names<'_>, out: &mut Output<'_>) {
    let mut scripts = FxHashMap::default();
    for (node, _) in names.graph.nodes().take_while(|(node, _)| node.as_erased().is_some()) {
        if let Identity::Function(function, _) = node.identity()
            && let Some(site) = function_location(&function)
        {
            let unused = scripts.len() + 1;
            let script = *scripts.entry(site.path).or_insert(unused);
            let [line, column] = [site.line, site.column].map(|number| number.saturating_sub(1) as usize);
            out.row(&[names.place_of(&node), script, line, column]);
        }
    }
}

fn write_strings(names: Names<'_>, out: &mut Output<'_>) {
    for string in names.graph.nodes().filter_map(|(node, _)| string_of(&node)) {
        let text = (string.form() == StringForm::Text).then(|| string.iter().take(LONGEST_NAME));
        out.string(text.into_iter().flatten());
    }
    let mut others: Vec<_> = names.others.into_iter().collect();
    others.sort_unstable_by_key(|(_, index)| *index);
    others.iter().for_each(|(name, _)| out.string(name.encode_utf16()));
}
