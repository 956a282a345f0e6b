/**
 * What sites say in place of "not found", in any language. Each also has a plain use, so it counts only beside other
 * clues. Case, accents and punctuation are ignored.
 */
export const LOST_PHRASES = `
  you're lost, you are lost, are you lost, you lost, be lost, seem lost, look lost, little lost, bit lost, got lost,
  gotten lost, get lost, is lost, was lost, been lost, lost your way, lost its way, lost in space, lost at sea,
  lost in the, page lost, lost page, wrong turn, wrong way, wrong place, wrong address, wrong url, wrong page, wrong link,
  dead end, beaten path, beaten track, off the map, off the chart, off the trail, off the grid, off track, off course,
  uncharted, wandered, strayed, astray, drifted, vanished, disappeared, went missing, is missing, misplaced, abducted,
  the void, black hole, middle of nowhere, leads nowhere, goes nowhere, nowhere to be found, end of the internet,
  edge of the, broken link, link is broken, dead link, bad link, invalid url, invalid link, not a valid url,
  nothing to see, nothing is here, nothing at this, nothing lives, no page, isn't a page, unknown page, missing page,
  not the page, not the web page, not the droids, isn't the page, not here, no longer here, not what you, ate this page,
  ate the page, this is awkward, this is embarrassing, that's embarrassing, we have a problem, never existed,
  doesn't live here, non existent, nonexistent, does not compute, four oh four, error page, not available, being removed, name changed,
  verirrt, verlaufen, sackgasse, ins leere, verschwunden, hier gibt es nichts, hier ist nichts,
  vous êtes perdu, perdue, égaré, égarée, disparu, rien ici, fausse route,
  te has perdido, te perdiste, estás perdido, se perdió, nada aquí, nada por aquí, enlace roto,
  se perdeu, está perdido, nada aqui, link quebrado, ti sei perso, smarrita, verdwaald, zgubiłeś, zabłądziłeś,
  заблудились, потерялась, ничего нет, kayboldun, tersesat,
  走丢, 走失, 丢失, 丢了, 迷路, 迷失, 失踪, 失联, 消失, 飞走, 跑路, 外星人, 火星, 太空, 黑洞, 荒原, 荒岛, 异次元, 开小差,
  什么都没有, 什么也没有, 啥也没有, 空空如也, 被删除, 已删除, 已失效, 出错, 吃掉, 偷走, 人去楼空, 查无此, 无法访问, 不知所踪,
  迷子, 行方不明, 削除された, 길을 잃, 사라졌, 잘못된 경로, 없는 페이지`;

/** The text of a link or a line that shows a reader the way out. */
export const WAYS_HOME = `
  go home, back home, head home, return home, take me home, take me back, way home, to home, to the home, to homepage,
  to the homepage, our home page, our homepage, front page, main page, go back, head back, to safety, try searching,
  try a search, try the search, check the url, check the address, zur startseite, à l'accueil, al inicio, página inicial,
  alla home, на главную, 返回首页, 回到首页, 返回主页, 回到主页, 回首页, 回首頁, 返回首頁, 返回上一页, トップページ, ホームに戻る,
  ホームへ, 홈으로`;
