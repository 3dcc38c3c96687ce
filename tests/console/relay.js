// Stands between the browser and the console, to make answers slow or lose them.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream";

export async function relay(address) {
  const target = new URL(address);
  const held = [];
  let [toHold, toLose] = [];
  const server = createServer(({ url, headers }, response) => {
    const pass = () => {
      if (response.destroyed) return;
      const onward = request(new URL(url, target), { headers }, (answer) => {
        response.writeHead(answer.statusCode, answer.headers).flushHeaders();
        pipeline(answer, response, () => {});
      });
      onward.on("error", () => response.destroy()).end();
      response.on("close", () => onward.destroy());
    };
    if (toLose?.test(url)) response.destroy();
    else if (toHold?.test(url)) held.push(pass);
    else pass();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    address: address.replace(`:${target.port}`, `:${server.address().port}`),
    hold(pattern) {
      toHold = pattern;
    },
    lose(pattern) {
      toLose = pattern;
    },
    mend() {
      [toHold, toLose] = [];
      for (const pass of held.splice(0)) pass();
    },
  };
}
