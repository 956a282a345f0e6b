import { describe, expect, test } from "vitest";
import { findBodyFailure, findDnsFailure } from "../../src/proofs/tokens.ts";

const TOKEN = "dkproof_abc123";
const TAG = `<meta name="doorknock-verification" content="${TOKEN}">`;

describe("a meta tag", () => {
  test.for([
    `<!doctype html><html><head><title>A</title>${TAG}</head>`,
    `<!-- built today -->\n${TAG}<p>No head tags`,
    `<HTML><HEAD><META CONTENT=" ${TOKEN} " NAME=Doorknock-Verification></HEAD>`,
  ])("proves in %j", (page) => expect(findBodyFailure("meta", page, TOKEN)).toBeNull());

  test.for([
    `<html><head></head><body>${TAG}</body></html>`,
    `<html><head><p>The head is over</p>${TAG}</head>`,
    `<html><head>Text ends it too${TAG}</head>`,
    `<head><!-- ${TAG} --></head>`,
    `<head><title>${TAG}</title></head>`,
    `<head><script>"${TAG}"</script></head>`,
    `<head><meta name="description" content="${TOKEN}"></head>`,
  ])("proves nothing in %j", (page) => expect(findBodyFailure("meta", page, TOKEN)).toContain("not in a"));
});

test("a file proves with the token on a line of its own, unless it is a web page", () => {
  expect(findBodyFailure("file", `dkproof_other\r\n ${TOKEN}\r\n`, TOKEN)).toBeNull();
  expect(findBodyFailure("file", `No such file: ${TOKEN}`, TOKEN)).toContain("line of its own");
  expect(findBodyFailure("file", `<p>\n${TOKEN}\n</p>`, TOKEN)).not.toBeNull();
  expect(findBodyFailure("file", "dkproof_other", TOKEN)).toContain("another token");
  expect(findBodyFailure("file", "<html>Welcome", TOKEN)).toContain("a web page");
});

test("a TXT record proves as DNS panels store it", () => {
  const value = `doorknock-verification=${TOKEN}`;
  for (const record of [`"${value}"`, `"\\"${value}\\""`, `"doorknock-verification=" "${TOKEN}"`, TOKEN]) {
    expect(findDnsFailure(['"v=spf1 -all"', record], TOKEN)).toBeNull();
  }
  expect(findDnsFailure([`"${value}x"`], TOKEN)).toContain("another token");
  expect(findDnsFailure([], TOKEN)).toContain("no TXT record");
});
