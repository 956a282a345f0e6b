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
 * Passes each address in tags and block attributes to `$swap`. Text, comments and scripts are left alone.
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
	| (?<= wp-block-embed__wrapper">\n ) (?<embed> [^\s<]++ )
	~isx
	REGEX;

	$swap_part = function ( array $part ) use ( $swap ): string {
		if ( ! empty( $part['block'] ) ) {
			return swap_in_block( $part[0], $swap );
		}
		if ( ! empty( $part['tag'] ) ) {
			return swap_in_tag( $part[0], $swap );
		}
		$url = empty( $part['embed'] ) ? null : $swap( unescape( $part[0] ) );
		return null === $url ? $part[0] : escape( $url );
	};
	return preg_replace_callback( $pattern, $swap_part, $content ) ?? $content;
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
 * Swaps in a tag's attributes.
 *
 * @param string   $tag  An opening tag.
 * @param callable $swap As for swap_links().
 */
function swap_in_tag( string $tag, callable $swap ): string {
	$swap_attribute = function ( array $found ) use ( $swap ): string {
		$quote = $found['quote'] ? $found['quote'] : '"';
		$old   = unescape( $found['value'] );
		$new   = swap_in_attribute( strtolower( $found['name'] ), $old, $swap );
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
