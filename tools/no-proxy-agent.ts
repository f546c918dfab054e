/**
 * Replaces `proxy-agent` in the built command. Puppeteer imports that package's 1.6 MB on every start, but uses it
 * only to download browsers, which the command never does.
 */
export class ProxyAgent {
  constructor() {
    throw new Error('this build of Puppeteer cannot download');
  }
}
