/** Claims a site of the simulated web, and proves it by file. */
export async function prove(customer, site) {
  const claim = await customer.must("POST", "/v1/sites", { host: site.host });
  site.routes["/.well-known/doorknock.txt"] = { body: claim.token };
  return customer.must("POST", `/v1/sites/${claim.id}/verify`, { method: "file" });
}

/** The milliseconds between one request and the next. */
export const gapsOf = (visits) => visits.slice(1).map((visit, index) => visit.at - visits[index].at);
