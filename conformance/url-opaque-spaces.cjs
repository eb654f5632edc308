// A space at the end of an opaque path outlives the query and the fragment.
const url = new URL('data:text  ?query#fragment');
console.log(url.href);
url.search = url.hash = '';
console.log(url.href, new URL('data:text ').href);
