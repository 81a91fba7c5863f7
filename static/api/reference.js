const { schema, csrf } = document.getElementById("reference").dataset;

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
window.SwaggerUIBundle({
  url: schema,
  dom_id: "#reference",
  defaultModelsExpandDepth: -1,
  validatorUrl: null, // It would send the schema's address to swagger.io.
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrf } }),
});
