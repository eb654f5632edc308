// How a builtin class takes part in `structuredClone` and `postMessage`.
//
// `[kClone]()` describes a copy of the object, and `[kTransfer]()` gives the object up. Both return
// `{ data, deserializeInfo }`: any cloneable value, and `'file:export'` for the class whose static
// `[kDeserialize](data)` makes the object on the other side. An object that moves also has
// `[kCheckTransfer]()`, which runs before anything moves, and throws if the object cannot go now.

export const kClone = Symbol('messaging_clone_symbol');
export const kTransfer = Symbol('messaging_transfer_symbol');
export const kCheckTransfer = Symbol('messaging_check_transfer_symbol');
export const kDeserialize = Symbol('messaging_deserialize_symbol');
