<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="160" columns="16">
 <image source="tiles.png" width="256" height="160"/>
 <tile id="56">
  <animation>
   <frame tileid="56" duration="400"/>
   <frame tileid="57" duration="400"/>
   <frame tileid="58" duration="400"/>
  </animation>
 </tile>
 <tile id="80">
  <animation>
   <frame tileid="80" duration="900"/>
   <frame tileid="81" duration="600"/>
  </animation>
 </tile>
 <tile id="82">
  <animation>
   <frame tileid="82" duration="700"/>
   <frame tileid="83" duration="700"/>
  </animation>
 </tile>
 <tile id="84">
  <animation>
   <frame tileid="84" duration="800"/>
   <frame tileid="85" duration="500"/>
  </animation>
 </tile>
 <tile id="86">
  <animation>
   <frame tileid="86" duration="1400"/>
   <frame tileid="87" duration="400"/>
  </animation>
 </tile>
 <tile id="89">
  <properties>
   <property name="light" type="int" value="190"/>
   <property name="sound" value="fire"/>
  </properties>
  <animation>
   <frame tileid="89" duration="130"/>
   <frame tileid="90" duration="130"/>
   <frame tileid="91" duration="130"/>
  </animation>
 </tile>
 <tile id="92" type="ember">
  <properties>
   <property name="color" type="color" value="#ffff8a48"/>
   <property name="light" type="int" value="44"/>
   <property name="sound" value="hum"/>
  </properties>
  <animation>
   <frame tileid="92" duration="150"/>
   <frame tileid="93" duration="150"/>
   <frame tileid="94" duration="150"/>
  </animation>
 </tile>
 <tile id="95" type="key">
  <properties>
   <property name="light" type="int" value="26"/>
  </properties>
 </tile>
 <tile id="98">
  <properties>
   <property name="light" type="int" value="52"/>
  </properties>
 </tile>
 <tile id="99">
  <properties>
   <property name="color" type="color" value="#ff58b8ff"/>
   <property name="light" type="int" value="48"/>
  </properties>
 </tile>
 <tile id="100">
  <properties>
   <property name="color" type="color" value="#ffd078f0"/>
   <property name="light" type="int" value="40"/>
  </properties>
 </tile>
 <wangsets>
  <wangset name="path" type="corner" tile="-1">
   <wangcolor name="path" color="#d2ab76" tile="-1" probability="1"/>
   <wangtile tileid="1" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="2" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="3" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="4" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="5" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="6" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="7" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="8" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="9" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="10" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="11" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="12" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="13" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="14" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="15" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="water" type="corner" tile="-1">
   <wangcolor name="water" color="#3f7fc0" tile="-1" probability="1"/>
   <wangtile tileid="17" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="18" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="19" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="20" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="21" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="22" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="23" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="24" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="25" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="26" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="27" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="28" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="29" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="30" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
