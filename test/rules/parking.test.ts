import { expect, test } from "vitest";
import { findParkingServer } from "../../src/rules/verdict/parking.ts";

test.each([
  [["ns1.sedoparking.com.", "ns2.sedoparking.com."], "sedoparking.com"],
  [["NS1.Bodis.COM"], "bodis.com"],
  [["ns1.jordan.com."], null],
  [["ns1.dan.com.example.org."], null],
  [["ns1.dns-parking.com."], null],
  [["ns01.domaincontrol.com."], null],
  [["ada.ns.cloudflare.com.", "verification-abc.ns101.afternic.com."], null],
  [[], null],
])("%j is parked with %s", (nameServers, service) => {
  expect(findParkingServer("harbour.org", nameServers)).toBe(service);
});

test("a parking service's own site is not parked", () => {
  expect(findParkingServer("dan.com", ["ns1.dan.com."])).toBeNull();
});
