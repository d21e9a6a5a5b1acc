// Null if the network or the server fails.
export const fetchJson = (address) => fetch(address).then((response) => (response.ok ? response.json() : null)).catch(() => null);
