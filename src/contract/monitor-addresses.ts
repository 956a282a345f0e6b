/** Where a monitor's public pages are. */

export function monitorReportPath(token: string): string {
  return `/m/${token}`;
}

export function monitorReportUrl(publicUrl: string, token: string): string {
  return new URL(monitorReportPath(token), publicUrl).href;
}

export function badgeUrl(publicUrl: string, token: string): string {
  return new URL(`/badge/${token}.svg`, publicUrl).href;
}
