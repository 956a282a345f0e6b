<?php
/**
 * Finds where a post's markup spells a link that the service has reported, and changes those bytes alone.
 *
 * @package Doorknock
 */

namespace Doorknock;

use Exception;

/**
 * One form for all the spellings of an address, the service's included.
 *
 * @param string $url  An address, perhaps relative.
 * @param string $base The page that holds it.
 */
function comparable( string $url, string $base ): string {
	// WordPress 6.2 renamed these classes.
	list( $iri, $idna ) = class_exists( 'WpOrg\Requests\Iri' )
		? array( 'WpOrg\Requests\Iri', 'WpOrg\Requests\IdnaEncoder' )
		: array( 'Requests_IRI', 'Requests_IDNAEncoder' );

	// A browser drops line breaks, and reads a backslash in a path as a slash.
	$url = preg_replace( array( '/[\t\r\n]/', '/[?#].*(*SKIP)(*FAIL)|\\\\/' ), array( '', '/' ), trim( $url ) );
	try {
		$absolute = $iri::absolutize( $base, wp_replace_insecure_home_url( $url ) );
		if ( ! $absolute || ! $absolute->host ) {
			return $url;
		}
		$absolute->host = $idna::encode( $absolute->ihost );
		return str_replace( "'", '%27', $absolute->uri );
	} catch ( Exception $unparsable ) {
		return $url;
	}
}

/**
 * Passes each address in tags, block attributes and shortcodes to `$swap`. Text, comments and scripts are left alone.
 *
 * @param string   $content A post's content.
 * @param callable $swap    Takes an unescaped address. Returns another, or null to keep it.
 * @return string The content with the swaps made. Unchanged if it is too much for PCRE.
 */
function swap_links( string $content, callable $swap ): string {
	$pattern = <<<'REGEX'
	~ (?<block> <!--\s+wp: .*? --> )
	| <!-- .*? -->
	| <(?<raw> script|style|textarea )\b .*? </\k<raw>
	| (?<tag> <[a-z] (?: =\s*+"[^"]*+" | =\s*+'[^']*+' | [^>] )*+ > )
	| (?<! \[ ) \[ (?<shortcode> [\w-]++ ) \s [^\[\]<]*+ \]
	| (?<= wp-block-embed__wrapper">\n ) (?<embed> [^\s<]++ )
	~isx
	REGEX;

	$swap_part = function ( array $part ) use ( $swap ): string {
		if ( ! empty( $part['block'] ) ) {
			return swap_in_block( $part[0], $swap );
		}
		if ( ! empty( $part['tag'] ) ) {
			return swap_in_attributes( $part[0], fn( string $name, string $value ): string => swap_in_attribute( $name, $value, $swap ) );
		}
		if ( ! empty( $part['shortcode'] ) && shortcode_exists( $part['shortcode'] ) ) {
			// Any attribute may hold an address, so it is known by its look.
			$swap_address = fn( string $name, string $value ): string => ( preg_match( '~^(https?:)?/~i', $value ) ? $swap( $value ) : null ) ?? $value;
			return swap_in_attributes( substr( $part[0], 0, -1 ), $swap_address ) . ']';
		}
		$url = empty( $part['embed'] ) ? null : $swap( unescape( $part[0] ) );
		return null === $url ? $part[0] : escape( $url );
	};
	return preg_replace_callback( $pattern, $swap_part, $content ) ?? $content;
}

/**
 * The addresses in some markup, as they are written.
 *
 * @param string $content A post's content.
 */
function links_in( string $content ): array {
	$links = array();
	swap_links(
		$content,
		function ( string $written ) use ( &$links ): void {
			$links[] = $written;
		}
	);
	return array_values( array_unique( $links ) );
}

/**
 * Takes away the tags of some links, and keeps what stands between them.
 *
 * @param string   $content  A post's content.
 * @param callable $is_meant Takes an unescaped address.
 */
function unlink_links( string $content, callable $is_meant ): string {
	$has_link = fn( string $markup ): bool => (bool) array_filter( links_in( $markup ), $is_meant );
	$pattern  = <<<'REGEX'
	~ (?<block> <!--\s+wp: .*? --> )
	| <!-- .*? -->
	| <(?<raw> script|style|textarea )\b .*? </\k<raw>
	| (?<tag> <a\s (?: =\s*+"[^"]*+" | =\s*+'[^']*+' | [^>] )*+ > ) (?<text> (?: [^<]++ | <(?!/?a[\s>]) )*+ ) </a\s*>
	~isx
	REGEX;

	$is_setting  = false;
	$unlink_part = function ( array $part ) use ( $has_link, &$is_setting ): string {
		// A block that names the link in its settings, as a file's does, would be invalid without the tag.
		$is_setting = empty( $part['block'] ) ? $is_setting : $has_link( $part[0] );
		if ( empty( $part['tag'] ) || $is_setting || ! $has_link( $part['tag'] ) ) {
			return $part[0];
		}
		// So would a button, which can do without an address.
		return str_contains( $part['tag'], 'wp-block-button__link' ) ? preg_replace( '~\shref="[^"]*"~', '', $part[0], 1 ) : $part['text'];
	};
	return preg_replace_callback( $pattern, $unlink_part, $content ) ?? $content;
}

/**
 * Swaps in a block's JSON. The editor rejects a block whose JSON and HTML disagree.
 *
 * @param string   $comment The comment that opens the block.
 * @param callable $swap    As for swap_links().
 */
function swap_in_block( string $comment, callable $swap ): string {
	$swap_string = function ( array $found ) use ( $swap ): string {
		$value = (string) json_decode( $found['value'] );
		$url   = $found['name'] || preg_match( '~^(https?:)?/~i', $value ) ? $swap( unescape( $value ) ) : null;
		return null === $url ? $found[0] : $found['name'] . substr( serialize_block_attributes( array( $url ) ), 1, -1 );
	};
	return preg_replace_callback( '~(?<name>"\w*(?:url|href|src)":\s*)?(?<value>"(?:[^"\\\\]++|\\\\.)*+")~i', $swap_string, $comment ) ?? $comment;
}

/**
 * Swaps in the attributes of a tag or a shortcode.
 *
 * @param string   $tag  An opening tag.
 * @param callable $swap Takes an attribute's name in lower case and its unescaped value, and returns the value to keep.
 */
function swap_in_attributes( string $tag, callable $swap ): string {
	$swap_attribute = function ( array $found ) use ( $swap ): string {
		$quote = $found['quote'] ? $found['quote'] : '"';
		$old   = unescape( $found['value'] );
		$new   = $swap( strtolower( $found['name'] ), $old );
		return $new === $old ? $found[0] : $found['name'] . $found['equals'] . $quote . escape( $new ) . $quote;
	};
	$pattern        = <<<'REGEX'
	~ (?<name> [^\s=/"']++ ) (?<equals> \s*+=\s*+ )
	  (?| (?<quote>") (?<value>[^"]*+) " | (?<quote>') (?<value>[^']*+) ' | (?<quote>) (?<value>[^\s>]++) )
	~x
	REGEX;
	return preg_replace_callback( $pattern, $swap_attribute, $tag ) ?? $tag;
}

/**
 * Swaps in one attribute.
 *
 * @param string   $name  Its name, in lower case.
 * @param string   $value Its unescaped value.
 * @param callable $swap  As for swap_links().
 */
function swap_in_attribute( string $name, string $value, callable $swap ): string {
	if ( in_array( $name, array( 'href', 'src', 'poster', 'data' ), true ) ) {
		return $swap( $value ) ?? $value;
	}
	$lists = array(
		'srcset' => '~(?:^|,)\s*\K\S*[^\s,]~',
		'style'  => '~url\(\s*["\']?\K[^"\'()\s]+~i',
	);
	if ( ! isset( $lists[ $name ] ) ) {
		return $value;
	}
	$swap_item = function ( array $found ) use ( $swap ): string {
		$url = $swap( $found[0] );
		return null === $url ? $found[0] : str_replace( array( '(', ')', "'" ), array( '%28', '%29', '%27' ), $url );
	};
	return preg_replace_callback( $lists[ $name ], $swap_item, $value ) ?? $value;
}

/**
 * Reads HTML's character references.
 *
 * @param string $html An attribute's value.
 */
function unescape( string $html ): string {
	return html_entity_decode( $html, ENT_QUOTES | ENT_HTML5, 'UTF-8' );
}

/**
 * Unlike esc_attr(), this also escapes an ampersand that looks like a character reference.
 *
 * @param string $text An attribute's value.
 */
function escape( string $text ): string {
	return htmlspecialchars( $text, ENT_QUOTES, 'UTF-8' );
}
