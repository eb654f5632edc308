export default { isMainThread: true, isInternalThread: false, parentPort: null, threadId: 0, workerData: null };
