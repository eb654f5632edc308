/** Starts a prepared lookup or query, and gives the promise of its result. */
export const toPromise = (start) =>
  new Promise((resolve, reject) => start((error, result) => (error ? reject(error) : resolve(result))));
