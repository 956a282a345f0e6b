import type { Jobs } from "../jobs.ts";
import { expireAnswers } from "./answers.ts";
import { expireChecks } from "./expire.ts";
import { expireHalts } from "./halts.ts";
import { handOverErrands, handOverLinks } from "./hand-over.ts";
import { checkLinks } from "./link-errand.ts";
import { readCheckedPage } from "./page-errand.ts";
import { giveUpLinks, resendCheck, sweepChecks } from "./sweep.ts";

export const checkJobs: Jobs = {
  errands: { page: readCheckedPage, link: checkLinks },
  work: { links: handOverLinks, errands: handOverErrands, resend: resendCheck },
  abandoned: { links: giveUpLinks },
  cron: {
    "sweep-checks": sweepChecks,
    "expire-checks": (env, now) => expireChecks(env.DB, now),
    "expire-answers": (env, now) => expireAnswers(env.DB, now),
    "expire-halts": (env, now) => expireHalts(env.DB, now),
  },
};
