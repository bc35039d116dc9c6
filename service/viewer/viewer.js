// The page's own address shows where the service is, even behind a proxy that does not say so.
const server = new URL(".", document.baseURI).href.replace(/\/$/, "");
fetch("openapi.json")
  .then((response) => response.json())
  .then((spec) =>
    SwaggerUIBundle({
      spec: { ...spec, servers: [{ url: server }] },
      dom_id: "#viewer",
      deepLinking: true,
      tryItOutEnabled: true,
      validatorUrl: null, // The default is a service on another host.
    }),
  );
