/** On a native handle: the object that scripts know it by, such as its socket. */
export const kOwner = Symbol('owner');
