// node:v8: serialization, figures and snapshots of the heap, and what packages touch as they load.

import { stopWriting, writeCoverage } from 'native:coverage';
import { load } from 'native:loader';
import { cachedDataVersionTag, isLatin1 } from 'native:v8';
import { codedError, notImplemented } from '../internal/errors.js';
import { defineLazyExports } from '../internal/lazy.js';
import { validateString } from '../internal/validators.js';

const missing = (name) =>
  function unsupported() {
    throw notImplemented(`v8.${name}`);
  };

const missingAll = (names) => Object.fromEntries(names.map((name) => [name, missing(name)]));

function refuseOutsideSnapshot() {
  throw codedError(
    Error,
    'ERR_NOT_BUILDING_SNAPSHOT',
    'Operation cannot be invoked when not building startup snapshot',
  );
}

const v8 = {
  cachedDataVersionTag,

  setFlagsFromString: (flags) => load('v8/flags.js').setFlagsFromString(flags),
  isStringOneByteRepresentation(content) {
    validateString(content, 'content');
    return isLatin1(content);
  },

  takeCoverage: () => writeCoverage(),
  stopCoverage: () => stopWriting(),

  startupSnapshot: {
    isBuildingSnapshot: () => false,
    addSerializeCallback: refuseOutsideSnapshot,
    addDeserializeCallback: refuseOutsideSnapshot,
    setDeserializeMainFunction: refuseOutsideSnapshot,
  },
  ...missingAll(['GCProfiler', 'startCpuProfile']),
};

defineLazyExports(v8, 'v8/heap.js', [
  'getCppHeapStatistics',
  'getHeapCodeStatistics',
  'getHeapSpaceStatistics',
  'getHeapStatistics',
]);
defineLazyExports(v8, 'v8/heap-snapshot.js', [
  'getHeapSnapshot',
  'setHeapSnapshotNearHeapLimit',
  'writeHeapSnapshot',
]);
defineLazyExports(v8, 'v8/query-objects.js', ['queryObjects']);
defineLazyExports(v8, 'v8/promise-hooks.js', ['promiseHooks']);
defineLazyExports(v8, 'v8/serialization.js', [
  'DefaultDeserializer',
  'DefaultSerializer',
  'Deserializer',
  'Serializer',
  'deserialize',
  'serialize',
]);

export default v8;
