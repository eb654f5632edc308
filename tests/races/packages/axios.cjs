// axios issue 38: each chunk of a response is decoded alone, so a character that is split is lost.
const t = require('./lib/common.cjs');

const axios = t.load('axios');
t.serveText((url, check) => axios.get(url).then((response) => check(response.data), t.fail));
