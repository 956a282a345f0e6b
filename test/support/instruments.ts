export const controls = { mailFails: false };
export const meter = {};
export const sentMails = [];

export function instrument(env) {
  return {
    ...env,
    EMAIL: {
      async send(mail) {
        if (controls.mailFails) throw new Error("The mail service is down.");
        const result = await env.EMAIL.send(mail);
        sentMails.push(mail);
        return result;
      },
    },
  };
}
