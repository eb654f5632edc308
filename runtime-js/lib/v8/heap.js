// Figures about the heap, in V8's shapes. The engine has one space, and no table of global handles.
import { heapFigures } from 'native:v8';
import { warnNoEffect } from '../internal/no-effect.js';
import { validateOneOf } from '../internal/validators.js';

/** @param {number[]} figures What `heapFigures` gives, on this thread or a worker's. */
export function describeHeap([used, total, external, peak, contextCount, limit, machineCode]) {
  return {
    total_heap_size: total,
    total_heap_size_executable: machineCode,
    total_physical_size: total,
    total_available_size: Math.max(limit - used - external, 0),
    used_heap_size: used,
    heap_size_limit: limit,
    malloced_memory: used + external,
    peak_malloced_memory: peak,
    does_zap_garbage: 0,
    number_of_native_contexts: contextCount,
    number_of_detached_contexts: 0,
    total_global_handles_size: 0,
    used_global_handles_size: 0,
    external_memory: external,
  };
}

export const getHeapStatistics = () => describeHeap(heapFigures());

export function getHeapSpaceStatistics() {
  const [used, total] = heapFigures();
  return [
    {
      space_name: 'old_space',
      space_size: total,
      space_used_size: used,
      space_available_size: total - used,
      physical_space_size: total,
    },
  ];
}

export function getHeapCodeStatistics() {
  warnNoEffect('v8.getHeapCodeStatistics()', 'the sizes of bytecode and sources are not measured');
  return {
    code_and_metadata_size: getHeapStatistics().total_heap_size_executable,
    bytecode_and_metadata_size: Number.NaN,
    external_script_source_size: Number.NaN,
    cpu_profiler_metadata_size: Number.NaN,
  };
}

/** V8 has a second heap, for C++ objects. Native values here are in the one heap, so that other is empty. */
export function getCppHeapStatistics(type = 'detailed') {
  validateOneOf(type, 'type', ['brief', 'detailed']);
  return {
    __proto__: null,
    committed_size_bytes: 0,
    resident_size_bytes: 0,
    used_size_bytes: 0,
    space_statistics: [],
    type_names: [],
    detail_level: type,
  };
}
