// What the report and a chart on its own share.
#let cjk = ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei", "WenQuanYi Micro Hei")

#let chart(node, width) = {
  let svg = node.svg.replace("<svg ", "<svg font-family=\"" + ("Libertinus Serif", ..cjk).join(", ") + "\" ", count: 1)
  image(bytes(svg), format: "svg", alt: node.text, width: width)
}
