// Figures about the heap, in V8's shapes. The engine has one space, and nothing that V8's other fields count.

import { heapFigures } from 'native:v8';

/** @param {[number, number, number]} figures Bytes in use, bytes reserved, and the limit. */
export function describeHeap([used, total, limit]) {
  return {
    total_heap_size: total,
    total_heap_size_executable: 0,
    total_physical_size: total,
    total_available_size: Math.max(limit - used, 0),
    used_heap_size: used,
    heap_size_limit: limit,
    malloced_memory: 0,
    peak_malloced_memory: 0,
    does_zap_garbage: 0,
    number_of_native_contexts: 1,
    number_of_detached_contexts: 0,
    total_global_handles_size: 0,
    used_global_handles_size: 0,
    external_memory: 0,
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

export const getHeapCodeStatistics = () => ({
  code_and_metadata_size: 0,
  bytecode_and_metadata_size: 0,
  external_script_source_size: 0,
  cpu_profiler_metadata_size: 0,
});
